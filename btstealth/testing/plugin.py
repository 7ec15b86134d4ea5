"""The pytest plugin. It is loaded in every test run, so it imports the rest only when that is used."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("btstealth")
    group.addoption(
        "--tree-coverage",
        action="store_true",
        help="Report the behaviour-tree nodes that no test reached, and results never returned.",
    )
    group.addoption(
        "--tree-coverage-of",
        action="append",
        default=[],
        metavar="PATH",
        help="Report on the trees in this file or folder. Repeatable.",
    )
    group.addoption(
        "--tree-coverage-min", type=float, metavar="PERCENT", help="Fail if fewer of the nodes were reached."
    )


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if option.tree_coverage or option.tree_coverage_of or option.tree_coverage_min is not None:
        from btstealth.testing.coverage_plugin import CoveragePlugin

        config.pluginmanager.register(CoveragePlugin(config))


@pytest.fixture
def snapshot_decisions(request: pytest.FixtureRequest) -> Callable[..., object]:
    """Check a scenario, a `World`, a `Play` or the result of `tick_alone` against this test's snapshot."""
    try:
        snapshot = request.getfixturevalue("snapshot")
    except pytest.FixtureLookupError:
        pytest.fail("snapshots need syrupy: pip install syrupy", pytrace=False)
    from btstealth.testing import snapshots

    return partial(snapshots.check, request, snapshot.use_extension(snapshots.DecisionsExtension))
