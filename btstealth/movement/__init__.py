"""Getting there: routes, path following, local avoidance, doors and giving way."""
