"""`eduanalytics serve`: migrate, then run the whole installation."""

import argparse

from eduanalytics.commands import _supervisor
from eduanalytics.commands._installation import migrate, open_installation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _supervisor.add_address_arguments(parser)


def run(args: argparse.Namespace) -> int:
    open_installation()
    _supervisor.require_free_port(args.host, args.port)
    migrate()
    return _supervisor.supervise(
        args.host, args.port, lambda: _supervisor.announce(args.host, args.port)
    )
