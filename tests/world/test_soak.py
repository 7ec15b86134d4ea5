import pytest
from soak import LEVELS, soak


@pytest.mark.parametrize("seed", range(len(LEVELS), 2 * len(LEVELS)))
def test_the_invariants_hold_while_the_game_meddles(seed):
    faults, sizes = soak(seed, 1500)
    assert faults == []
    # A hunt holds a belief for a while, so it is the quiet moments that must not grow.
    assert min(sizes[5:]) < 2 * min(sizes[:5])
