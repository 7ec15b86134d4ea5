"""Where a lost target can be: a probability map over the ground near its last sighting."""
