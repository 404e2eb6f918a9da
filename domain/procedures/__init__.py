"""What several rule sets do in the same way."""
