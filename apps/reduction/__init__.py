"""Indicator tables and their reductions."""
