"""Every bundled scenario decides as its snapshot says, and between them they run all of the bundled trees."""

import functools

import pytest

from btstealth.formats.scenario import bundled_scenarios
from btstealth.testing import Play, TreeCoverage
from btstealth.testing.coverage import BUNDLED_TREES

COVERAGE = TreeCoverage()


@functools.cache
def played(scenario):
    with COVERAGE.measuring():
        return Play(scenario).run()


@pytest.mark.parametrize("scenario", bundled_scenarios())
def test_scenario(scenario, snapshot_decisions):
    snapshot_decisions(played(scenario))


def test_the_scenarios_reach_every_node_of_the_bundled_trees():
    for scenario in bundled_scenarios():
        played(scenario)
    folder = [BUNDLED_TREES]
    assert not COVERAGE.never_loaded(folder)
    if COVERAGE.never_reached(folder):
        pytest.fail(COVERAGE.report(folder).partition("Never returned")[0], pytrace=False)
