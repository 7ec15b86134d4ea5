"""What must be settled before PyInstaller follows btstealth's imports."""

import btstealth

# Our dependencies can import these, which add 16 MB and are of no use in a game.
UNUSED = ["pytest", "zstandard.backend_cffi"]


def pre_safe_import_module(api):
    for folder in btstealth.__path__[1:]:  # in a checkout, some subpackages lie beside the package
        api.append_package_path(folder)
    for module in UNUSED:
        if api.module_graph.find_node(module) is None:
            api.module_graph.lazynodes[module] = None  # as --exclude-module does
