"""Releases, the budget ledger and the students' pages."""
