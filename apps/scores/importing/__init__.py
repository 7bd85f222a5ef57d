"""The work of an upload's job: read the file, check it against what is stored, and store it."""
