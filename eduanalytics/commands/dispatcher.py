"""`eduanalytics dispatcher`: recovers jobs whose worker or message was lost."""

import argparse
import os

from eduanalytics.commands._installation import open_installation
from eduanalytics.commands._supervisor import when_orphaned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interval", type=float, default=1.0, metavar="SECONDS")


def run(args: argparse.Namespace) -> int:
    open_installation()
    from apps.jobs.dispatching import dispatch
    from apps.jobs.models import Queue

    when_orphaned(lambda: os._exit(0))
    dispatch(Queue.values, args.interval)
