"""`eduanalytics backup`: save a running installation to one file."""

import argparse

from eduanalytics.commands._installation import add_backup_arguments, open_installation
from eduanalytics.commands._terminal import gettext, write_privately

add_arguments = add_backup_arguments


def run(args: argparse.Namespace) -> int:
    open_installation(demo=args.demo)
    from apps.office.backups.saving import save

    with write_privately(args.file) as output:
        save(output)
    saved = gettext("Saved to %(file)s. It holds every true score: keep it safe.")
    print(saved % {"file": args.file})
    return 0
