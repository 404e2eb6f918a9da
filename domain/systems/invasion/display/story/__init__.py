"""An invasion as a story, with a part for each meeting of the players."""
