"""Whether a level can be crossed unnoticed: a search over place and time among undisturbed guards."""
