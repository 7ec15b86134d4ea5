import ast
import subprocess
import sys

from btstealth.freezing import PACKAGE

LOADED = """
from btstealth.freezing.precompile import compile_all
from btstealth.level.jit import progress
compile_all()
print(*(name.rpartition(".")[2] for name, kernel in progress.kernels.items() if kernel.overloads))
"""


def is_kernel(function, kinds=("kernel", "light_kernel")):
    return any(getattr(it, "id", None) in kinds for it in function.decorator_list)


def test_a_frozen_game_carries_every_kernel_that_python_calls():
    modules = [ast.parse(file.read_text("utf-8")) for file in PACKAGE.rglob("*.py")]
    functions = [it for module in modules for it in ast.walk(module) if isinstance(it, ast.FunctionDef)]
    kernels = {it.name for it in functions if is_kernel(it)}
    called = {
        getattr(it.func, "id", None)
        for function in functions
        if not is_kernel(function, ("kernel", "light_kernel", "subkernel"))
        for it in ast.walk(function)
        if isinstance(it, ast.Call)
    }
    loaded = subprocess.check_output([sys.executable, "-c", LOADED], text=True).split()
    assert len(kernels & called) > 10
    assert kernels & called <= set(loaded)


def test_walking_the_package_ends():
    code = "import btstealth.btstealth as inner; assert len(inner.__path__) == 1"
    subprocess.run([sys.executable, "-c", code], cwd=PACKAGE.parent, check=True)
