"""A convoy battle as a story: the screen, the search, each attack and hunt, and the reckoning."""
