#!/usr/bin/env python3
"""The `eduanalytics` command, for a checkout."""

import sys

from eduanalytics.cli import main

if __name__ == "__main__":
    sys.exit(main())
