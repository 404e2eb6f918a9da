"""What can be done with a stored campaign: commands, seats, witnesses, webhooks and backups."""
