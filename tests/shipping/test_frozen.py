import sys

import pytest
from shipping import GAME, LEAN, freeze, megabytes, play

pytestmark = pytest.mark.frozen


@pytest.fixture
def unfrozen():
    return play(sys.executable, GAME)[1] | {"compiled": False}


def listing(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


def test_with_no_flags_a_game_is_the_same_and_compiles_nothing_on_any_processor(tmp_path, unfrozen):
    game = freeze(tmp_path / "game")
    before, home = listing(tmp_path), {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    assert play(game, **home)[1] == unfrozen
    assert play(game, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="+sse2", **home)[1] == unfrozen
    assert listing(tmp_path) == before


def test_a_lean_game_is_the_same_and_small(tmp_path, unfrozen):
    game = freeze(tmp_path / "game", *LEAN)
    assert play(game)[1] == unfrozen | {"has numba": False}
    assert megabytes(game) < 150


def test_a_windowed_game_in_one_file_is_the_same(tmp_path, unfrozen):
    assert play(freeze(tmp_path / "game", "--onefile", "--windowed"))[1] == unfrozen
