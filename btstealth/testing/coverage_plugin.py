"""Tree coverage for a whole pytest run, across its workers if it has any."""

import contextlib
from typing import Any

import pytest

from btstealth.testing.coverage import Site, TreeCoverage

_WORKER_KEY = "btstealth_tree_coverage"


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._paths = [config.invocation_params.dir / path for path in config.option.tree_coverage_of]
        self._minimum: float | None = config.option.tree_coverage_min
        for path in self._paths:
            if not path.exists():
                raise pytest.UsageError(f"--tree-coverage-of: there is no such file or folder: {path}")
        if not 0 <= (self._minimum or 0) <= 100:
            raise pytest.UsageError(f"--tree-coverage-min is from 0 to 100, not {self._minimum}")
        stack = contextlib.ExitStack()
        self._coverage = stack.enter_context(TreeCoverage().measuring())
        config.add_cleanup(stack.close)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        seen = getattr(node, "workeroutput", {}).get(_WORKER_KEY, ())
        self._coverage.add((Site(*site), results) for site, results in seen)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            output[_WORKER_KEY] = [(tuple(site), sorted(it)) for site, it in self._coverage.seen.items()]
        elif self._falls_short() and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("tree coverage")
        terminalreporter.line(self._coverage.report(self._paths))
        if self._falls_short():
            terminalreporter.line(f"FAILED: tree coverage is short of {self._minimum:g}%", red=True)

    def _falls_short(self) -> bool:
        """A file that was never loaded has an unknown number of nodes, none of which was reached."""
        if not self._minimum:
            return False
        return self._coverage.percent(self._paths) < self._minimum or bool(
            self._coverage.never_loaded(self._paths)
        )
