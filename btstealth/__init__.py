"""Guard AI for stealth games. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Names load on first use, so that `--help` and the pytest plugin do not pay for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
