"""What a rule set needs in order to tell a game as a story."""
