"""Read models: what is worked out from a seat's entries, and kept to save reading them again."""
