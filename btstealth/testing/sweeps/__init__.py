"""Playing one scenario over many seeds and generated intruders."""
