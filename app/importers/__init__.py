"""Reads the files that people bring: scenarios, rosters and exported logs."""
