"""PyInstaller cannot follow an editable install by itself."""

from btstealth.freezing import PACKAGE


def pre_find_module_path(api):
    api.search_dirs = [str(PACKAGE.parent)]
