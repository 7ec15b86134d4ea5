"""Snapshots, assertions, tree coverage, comparing runs, and sweeps. `__init__.pyi` lists the public names."""

import lazy_loader

# pytest imports this package at every start, for the plugin.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
