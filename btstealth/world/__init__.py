"""The running world: the tick, events, saves and recordings."""
