"""Compiles blueprints to Python functions, and holds the state of each running tree."""
