"""Guard AI for stealth games. The public names are listed in `__init__.pyi`."""

import os

import lazy_loader

# Names load on first use, so that `--help` and the pytest plugin do not pay for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# A star import must not need pygame.
__all__ = [name for name in __all__ if name != "Overlay"]

# In a checkout, `trees`, `maps` and `debugger` lie beside this package and not inside it.
if not os.path.isdir(os.path.join(__path__[0], "trees")):  # noqa: PTH118 (pathlib is slow to import)
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120
