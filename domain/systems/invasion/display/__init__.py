"""What players see: the map, the questions put to it, the record sheets and the story."""
