"""Guard AI for stealth games. The public names are listed in `__init__.pyi`."""

import os

import lazy_loader

# Names load on first use, so that `--help` and the pytest plugin do not pay for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# A star import must not need pygame.
__all__ = [name for name in __all__ if name != "Overlay"]

# In a checkout, `trees`, `maps` and `debugger` lie beside this package and not inside it.
# The name is checked so that a tool that walks the package does not find it inside itself without end.
if __name__ == "btstealth" and not os.path.isdir(f"{__path__[0]}/trees"):
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120 (pathlib is slow to import)
