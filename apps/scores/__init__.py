"""Datasets, uploads, students, courses, terms, sections and attempts."""
