"""Who is in a world: their bodies, profiles and factions."""
