"""Jobs that a test can stop at a known point."""
