"""A tree with no level and no guard."""
