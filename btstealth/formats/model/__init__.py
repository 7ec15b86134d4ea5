"""The map model that every format is read into, and what its names and shapes mean."""
