"""`eduanalytics demo`: the whole installation, on invented data of its own."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.utils import translation

from eduanalytics.commands import _supervisor
from eduanalytics.commands._installation import migrate, open_installation
from eduanalytics.commands._terminal import file_errors, gettext, print_table, write_privately


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _supervisor.add_address_arguments(parser)
    about = gettext("Once all is ready, write each role's sign-in and API token to FILE.")
    parser.add_argument("--accounts", type=Path, metavar="FILE", help=about)


def run(args: argparse.Namespace) -> int:
    open_installation(demo=True)
    from apps.office.demo.people import new_sign_ins

    _supervisor.require_free_port(args.host, args.port)
    if args.accounts:  # Whoever waits for the file must not find the last start's.
        with file_errors(args.accounts):
            args.accounts.parent.mkdir(parents=True, exist_ok=True)
            args.accounts.unlink(missing_ok=True)
    migrate()
    _seed_once()
    sign_ins = new_sign_ins()

    def announce() -> None:
        with translation.override(None):
            rows = [(gettext(str(r.label)), s.username, s.password) for r, s in sign_ins.items()]
        print()
        print_table([gettext("Role"), gettext("Username"), gettext("Password")], rows)
        print()
        _supervisor.announce(args.host, args.port)
        if args.accounts:
            by_role = {role.value: asdict(sign_in) for role, sign_in in sign_ins.items()}
            with write_privately(args.accounts) as output:
                output.write(json.dumps(by_role, indent=2).encode())

    return _supervisor.supervise(args.host, args.port, announce)


def _seed_once() -> None:
    """A first start that was cut off begins again."""
    from apps.accounts.models import User
    from apps.office.demo.seeding import seed

    unfinished = settings.DATA_DIR / "seeding"
    if unfinished.exists():
        call_command("flush", interactive=False, verbosity=0)
    if not User.objects.exists():
        unfinished.touch()
        line = gettext("Preparing invented data, on the first start only: %(step)s of %(steps)s")
        seed(lambda step, steps: print(line % {"step": step, "steps": steps}, flush=True))
        unfinished.unlink()
