"""Who hears of a level's changes."""

import copy

import pytest

from btstealth.formats.text_map import parse_grid
from btstealth.level import Door


def explode(change):
    raise RuntimeError("the game's own fault")


def test_listeners_hear_a_change_even_if_the_game_s_callback_raises():
    level, first, second = parse_grid("..+.."), [], []
    stop = level.subscribe(first.append)
    level.subscribe(second.append)
    level.on_change = explode
    with pytest.raises(RuntimeError):
        level.set_door((2, 0), Door.OPEN)
    stop()
    with pytest.raises(RuntimeError):
        level.set_tile((0, 0), "#")
    assert first == [{"door": [2, 0], "state": 0}]
    assert second == [*first, {"tile": [0, 0], "char": "#"}]


@pytest.mark.parametrize("duplicate", [lambda level: level.copy(), copy.deepcopy])
def test_a_copy_has_no_listeners(duplicate):
    level = parse_grid("...")
    level.subscribe(explode)
    level.on_change = explode
    twin = duplicate(level)
    twin.set_tile((0, 0), "#")
    assert (twin.to_text(), level.to_text()) == ("#..", "...")
