"""The `eduanalytics` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from eduanalytics.commands._terminal import gettext, print_json
from eduanalytics.engines import InputError, gettext_noop

_COMMANDS = {
    "read": gettext_noop("Show how a grade sheet is understood."),
}


def _refuse(error: InputError, *, as_json: bool) -> int:
    message = error.message.render(gettext)
    if as_json:
        finding = {"level": "error", "code": error.code, "message": message}
        print_json({"findings": [finding | {"sheet": None, "cell": None}]})
    else:
        print(message, file=sys.stderr)
    return 1


def main(argv: Sequence[str] | None = None) -> int:
    name, *rest = sys.argv[1:] if argv is None else argv
    command = import_module(f"eduanalytics.commands.{name}")
    parser = argparse.ArgumentParser(f"eduanalytics {name}", description=gettext(_COMMANDS[name]))
    command.add_arguments(parser)
    args = parser.parse_args(rest)
    try:
        return int(command.run(args))
    except InputError as error:
        return _refuse(error, as_json=getattr(args, "json", False))
