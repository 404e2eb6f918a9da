"""Storage: the database and its rows, snapshots, backup files, migrations and the key file."""
