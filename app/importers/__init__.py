"""Reads the files that people bring: scenarios, rosters, tables, maps, pictures and exports."""
