"""A small stealth game: steal the diamond and get back to the van. Run `python -m examples.heist`."""
