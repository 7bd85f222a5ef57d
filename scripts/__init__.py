"""Tools for building and checking the project; not part of the wheel."""
