"""What players see: the map, the record sheets and the story."""
