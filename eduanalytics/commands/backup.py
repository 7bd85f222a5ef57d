"""`eduanalytics backup`: save a running installation to one file."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from eduanalytics.commands._installation import add_backup_arguments, open_installation
from eduanalytics.commands._terminal import file_errors, gettext

add_arguments = add_backup_arguments


def run(args: argparse.Namespace) -> int:
    open_installation(demo=args.demo)
    from apps.office.backups.saving import save

    # An earlier backup of the same name is replaced only by a whole one.
    with file_errors(args.file), TemporaryDirectory(dir=args.file.parent) as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with draft.open("wb") as output:
            save(output)
        draft.replace(args.file)
    saved = gettext("Saved to %(file)s. It holds every true score: keep it safe.")
    print(saved % {"file": args.file})
    return 0
