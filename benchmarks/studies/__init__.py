"""Seeded counts, which are the same on every machine. See docs/studies.md."""
