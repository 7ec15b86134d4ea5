"""The leaves through which a tree senses, remembers and acts for its guard."""
