"""Routing from tile to tile."""
