"""Subcommands of `eduanalytics`. Each module has `add_arguments(parser)` and `run(args)`."""
