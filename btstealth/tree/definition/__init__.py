"""Trees as they are written, and the checks that turn them into blueprints. Nothing here runs a tree."""
