"""Keeps campaigns: their entries, their names, their snapshots and the host's key."""
