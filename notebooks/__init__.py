"""The notebooks that `decklog lab` opens."""
