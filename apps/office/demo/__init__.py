"""The demo's data. Every person, course and score in it is invented."""
