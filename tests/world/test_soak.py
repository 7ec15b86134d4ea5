import pytest
from soak import LEVELS, soak


@pytest.mark.parametrize("seed", range(len(LEVELS), 2 * len(LEVELS)))
def test_the_invariants_hold_while_the_game_meddles(seed):
    faults, sizes = soak(seed, 1000)
    assert faults == []
    assert min(sizes[5:]) < 2 * min(sizes[:5])
