"""What is done with a stored campaign: commands, seats, witnesses, notifications and backups."""
