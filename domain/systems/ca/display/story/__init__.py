"""A Pacific surface action as a story: a chapter for each phase of the fight."""
