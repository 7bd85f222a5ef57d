"""`eduanalytics serve`: migrate, then run the whole installation."""

import argparse

from eduanalytics.commands import _supervisor
from eduanalytics.commands._installation import migrate, open_installation
from eduanalytics.commands._terminal import gettext


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _supervisor.add_address_arguments(parser)


def run(args: argparse.Namespace) -> int:
    open_installation()
    _supervisor.require_free_port(args.host, args.port)
    migrate()
    running = gettext("EduAnalytics is running at %(address)s. Press Ctrl+C to stop.")
    line = running % {"address": _supervisor.address(args.host, args.port)}
    return _supervisor.supervise(args.host, args.port, lambda: print(line, flush=True))
