"""What the stories of two squadrons on hexes have in common, whatever the period."""
