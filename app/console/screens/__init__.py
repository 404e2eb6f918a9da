"""A module for each screen, or for a part that several screens share."""
