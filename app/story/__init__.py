"""The story of a campaign, made from its facts alone, and the player's changes to it."""
