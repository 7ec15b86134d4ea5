"""Adds what PyInstaller cannot see: modules that load on first use, data files and compiled kernels."""

import os
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import logger

DATA = {
    "btstealth": "__init__.pyi",
    "btstealth.testing": "__init__.pyi",
    "btstealth.trees": "*.json",
    "btstealth.maps": "*.toml",
}
DEBUGGER_DATA = {"btstealth.debugger": "kit/fonts/*"}

excludedimports = ["syrupy", "distributed"]  # for snapshot tests, and sweeps on a cluster


def hook(api):
    # The debugger and the overlay would bring pygame into a game that is made with something else.
    uses_pygame = api.module_graph.find_node("pygame") is not None
    for package, pattern in (DATA | DEBUGGER_DATA if uses_pygame else DATA).items():
        api.add_imports(package)
        for file in (root := Path(str(files(package)))).glob(pattern):
            api.add_datas([(str(file), str(Path(*package.split("."), file.parent.relative_to(root))))])
            if file.suffix == ".pyi":
                api.add_imports(
                    *(it for it in lazy_modules(package, file) if uses_pygame or "debugger" not in it)
                )
    if not {"numba", "llvmlite"} & set(api.analysis.excludes):
        api.add_datas([(str(compile_kernels() / "*.nbc"), "btstealth/level/jit/kernels")])


def lazy_modules(package, stub):
    imports = re.findall(r"^from \.(\S*) import (\w+)", stub.read_text(encoding="utf-8"), re.MULTILINE)
    return {f"{package}.{module or name}" for module, name in imports}


def compile_kernels():
    """The folder of them all, compiled to run on any processor. Later builds find them there."""
    logger.info("Compiling btstealth's kernels for any processor")
    settings = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(Path(CONF["cachedir"], "btstealth")),
        "NUMBA_DISABLE_JIT": "0",
        "PYTHONIOENCODING": "utf-8",
    }
    command = [sys.executable, "-m", "btstealth.freezing.precompile"]
    return Path(subprocess.check_output(command, env=os.environ | settings, encoding="utf-8").strip())
