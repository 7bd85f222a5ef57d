"""Mining runs and their rules."""
