"""Reads the random tables and decks that players keep: start at `random_tables` or `decks`."""
