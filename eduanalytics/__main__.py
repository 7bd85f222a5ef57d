import sys

from eduanalytics.cli import main

sys.exit(main())
