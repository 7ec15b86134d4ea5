"""What keeps the suite quick: one worker compiles the kernels, and the garbage collector seldom runs."""

import gc
import os
import re
import time

import pytest
from numba.core.dispatcher import Dispatcher

import btstealth
from btstealth.testing import solve

# These need no kernels, so they fill the wait for them. The debugger's tests are short, so they come last.
_FIRST = re.compile(r"tests/tree/(?!test_(aids|conformance|docs|examples|interop|updating))")
_LAST = re.compile(r"tests/debugger/")


def pytest_configure(config):
    config.option.maxschedchunk = 4  # so that no worker sits on tests that another could run
    gc.set_threshold(50_000, 10, 10)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: bool(_LAST.match(item.nodeid)) - bool(_FIRST.match(item.nodeid)))
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _kernels_compiled_once(tmp_path_factory):
    worker, ready = os.environ.get("PYTEST_XDIST_WORKER"), tmp_path_factory.getbasetemp().parent / "compiled"
    if worker == "gw0":
        try:
            world = btstealth.load("post")
        finally:
            ready.touch()
        solve(world, (1, 1), (2, 1), 1)
        gc.freeze()
    elif worker:
        compile_or_load = Dispatcher.compile

        def wait_and_load(kernel, signature):
            deadline = time.monotonic() + 600
            while not ready.exists() and time.monotonic() < deadline:
                time.sleep(0.1)
            return compile_or_load(kernel, signature)

        Dispatcher.compile = wait_and_load
