import ast
import json
import runpy
import subprocess
import sys
from pathlib import Path

import btstealth

TRACES = Path(__file__).with_name("traces.py")
WITHOUT_NUMBA = """
import runpy, sys
sys.modules["numba"] = sys.modules["llvmlite"] = None
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def test_without_numba_every_run_is_the_same_to_the_last_bit():
    lean = subprocess.run([sys.executable, "-c", WITHOUT_NUMBA, TRACES], capture_output=True, text=True)
    assert lean.returncode == 0, lean.stderr
    assert json.loads(lean.stdout) == runpy.run_path(TRACES)["fingerprints"]()


def test_no_kernel_uses_what_python_rounds_differently():
    """Once in a thousand times, which is too seldom for a short run to show."""
    kernels = [
        function
        for file in Path(btstealth.__file__).parent.rglob("*.py")
        if "kernel" in (text := file.read_text(encoding="utf-8"))
        for function in ast.parse(text).body
        if any(ast.unparse(it).endswith("kernel") for it in getattr(function, "decorator_list", ()))
    ]
    faulty = [
        function.name
        for function in kernels
        for node in ast.walk(function)
        if isinstance(node, ast.Pow) or getattr(node, "attr", None) in ("hypot", "pow")
    ]
    assert len(kernels) > 100
    assert not faulty, "use `square` and `length`"
