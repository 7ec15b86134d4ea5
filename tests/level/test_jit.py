import os
import subprocess
import sys

PARTS = """
import numpy as np
from btstealth.level.jit import subkernel

TABLE = np.array([{entry}])
UNUSED = {unused}

@subkernel
def piece():
    return TABLE[0] + {added}
"""
MAIN = """
import importlib, pathlib, sys
import parts, whole

for source in sys.argv[1:]:
    pathlib.Path("parts.py").write_text(source)
    importlib.reload(parts), importlib.reload(whole)
    print(whole.total(), "cached" if whole.total.stats.cache_hits else "compiled")
"""
WHOLE = """
from btstealth.level.jit import kernel
from parts import piece

@kernel
def total():
    return piece()
"""


def test_a_kernel_is_compiled_again_only_when_something_that_it_uses_changes(tmp_path):
    edits = [(1, 0, 10), (1, 5, 10), (2, 5, 10), (2, 5, 20)]
    sources = [PARTS.format(entry=entry, unused=unused, added=added) for entry, unused, added in edits]
    (tmp_path / "parts.py").write_text(sources[0])
    (tmp_path / "whole.py").write_text(WHOLE)
    command = [sys.executable, "-B", "-c", MAIN, *sources]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
    )
    assert result.stdout.splitlines() == ["11 compiled", "11 cached", "12 compiled", "22 compiled"]
