"""The generic node types, and the ways for a game to write its own."""
