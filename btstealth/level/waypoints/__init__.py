"""Routing along the user's own waypoint graph."""
