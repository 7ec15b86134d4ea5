import pytest
from soak import soak


@pytest.mark.parametrize("seed", [0, 1])
def test_the_invariants_hold_while_the_game_meddles(seed):
    faults, sizes = soak(seed, 6000)
    assert faults == []
    # A hunt holds a belief for a while, so it is the quiet moments that must not grow.
    assert min(sizes[5:]) < 2 * min(sizes[:5])
