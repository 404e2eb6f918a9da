"""A landing as a story: the approach, and the fight ashore."""
