"""A convoy campaign as a story: a part for each voyage, and a chapter for each action."""
