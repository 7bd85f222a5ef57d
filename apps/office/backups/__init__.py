"""One file that holds a whole installation, on either database. docs/backup.md has the format."""
