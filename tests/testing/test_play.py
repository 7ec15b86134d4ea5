"""The decision lines, and the plain assertions."""

import copy
import json
import shlex

import pytest
from fuzzing import SAMPLES
from playing import patrol, room, world_of
from testing.games import hall

import btstealth
from btstealth import InputError
from btstealth.testing import Play
from btstealth.testing.comparing import compared_lines, first_difference
from btstealth.world.replay import Recording

ROUNDS = {
    "name": "rounds",
    "root": {
        "type": "selector",
        "children": [
            {
                "type": "while",
                "name": "alarm",
                "condition": {"type": "compare", "name": "bell rings", "left": "{guard.bell}"},
                "child": {"type": "idle", "name": "panic"},
            },
            {
                "type": "sequence",
                "children": [{"type": "wait", "name": "rest", "seconds": 1}, {"type": "idle"}],
            },
        ],
    },
}


def rounds(tree=ROUNDS, grid=None, **options):
    play = Play(world_of(grid or room(5, 3), (1, 1), order={"type": "rounds"}, trees=[tree]), **options).run(
        2
    )
    play.world.guards["hall"].blackboard["bell"] = True
    return play.run(1)


def test_a_line_has_time_guard_orders_node_and_reason():
    assert rounds().text().splitlines() == [
        "   time  guard     orders                active node               reason",
        "   0.03  hall      rounds                rest                      starts rounds: standing order",
        "   1.03  hall      rounds                idle                      rest succeeded",
        "   2.03  hall      rounds                alarm/panic               bell rings succeeded",
    ]


def test_a_change_that_alters_no_decision_leaves_the_snapshot_alone():
    changed = copy.deepcopy(ROUNDS) | {"description": "Reworded."}
    changed["root"]["children"].insert(0, {"type": "compare", "left": 1, "right": 2, "comment": "never"})
    changed["root"] = {"type": "sequence", "children": [changed["root"]]}
    assert rounds(changed, room(9, 9)).text() == rounds().text()


def test_maps_illustrate_key_moments_and_are_not_compared():
    plain, decorated = hall(), hall()
    decorated.level.set_tile((8, 2), "H")
    texts = [Play(world).run(8).text() for world in (plain, decorated)]
    spotted = texts[0].split("saw thief at (11, 2)", 1)[1]
    assert "| #############" not in texts[0].split("saw thief")[0]
    assert "@#" in spotted and ">" in spotted
    assert texts[0] != texts[1]
    assert compared_lines(texts[0]) == compared_lines("\ufeff" + texts[1].replace("\n", " \r\n"))


def test_detail_and_guards_choose_the_lines():
    def lines(**options):
        world = world_of(room(9, 3), (1, 1), order=patrol((1, 1), (7, 1)))
        world.add_guard("other", (1, 3))
        return Play(world, **options).run(4).decisions

    assert [it.guard for it in lines(detail="orders")] == ["hall", "other"]
    assert [it.active for it in lines(guards=["hall"])] == ["patrol/leg/look_around", "patrol/leg/move_to"]
    positions = lines(detail="positions")
    assert [it.time for it in positions if it.guard == "hall"][-3:] == [2, 3, 4]
    assert [it.where for it in positions if it.guard == "other"] == ["(1.0, 3.0) 0°"]


def test_watching_changes_nothing():
    watched = Play(hall()).run(12).world
    (plain := hall()).step(watched.tick)
    assert watched.to_bytes() == plain.to_bytes()


def test_a_snapshot_that_could_not_fail_is_refused():
    with pytest.raises(InputError, match="no guard is called 'hal'; did you mean 'hall'"):
        Play(hall(), guards=["hal"]).run(1).text()
    with pytest.raises(InputError, match="nothing to snapshot"):
        Play(hall()).text()
    with pytest.raises(InputError, match="detail is one of"):
        Play(hall(), detail="node")
    with pytest.raises(InputError, match="this world is loaded"):
        Play(hall(), seed=3)


def test_names_stay_on_their_line():
    world = world_of(room(3, 3))
    world.add_guard("a\n\x1b[31m", (1, 1))
    assert Play(world).run(1).text().splitlines()[1].split()[1] == r"a\n\x1b[31m"


def test_plain_assertions_pass_and_fail():
    play = Play(hall())
    assert play.until("spotted", guard="hall", at=[11, 2]).target == "thief"
    play.assert_never("caught")
    play.until("order_resumed", order="patrol")
    assert play.orders("hall") == ["patrol", "chase", "return", "patrol"]
    play.assert_orders("hall", "chase", "patrol")
    with pytest.raises(AssertionError, match="was to return, then chase, but its orders were patrol, chase,"):
        play.assert_orders("hall", "return", "chase")
    with pytest.raises(AssertionError, match=r"caught\(target='thief'\) at [\d.]+ s: caught thief"):
        play.assert_never("caught", target="thief")
    started = play.world.time
    with pytest.raises(AssertionError, match=r"(?s)no spotted within 2 s.*resumes patrol"):
        play.until("spotted", within=2)
    assert play.world.time == pytest.approx(started + 2)


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("cought", {}, "did you mean 'caught'"),
        ("caught", {"who": 1}, "no field 'who'"),
        ("caught", {"guard": "x"}, "'x'"),
    ],
)
def test_a_misspelt_assertion_is_an_error_and_not_a_pass(kind, fields, message):
    with pytest.raises(InputError, match=message):
        Play(hall()).assert_never(kind, **fields)


def test_the_debug_command_names_the_scenario_and_the_very_tick():
    play = Play("patrol", seed=4).run(1)
    assert play.debug_command(0.5) == "btstealth debug patrol --seed 4 --time 0.5"
    for tick in range(1, 200):
        assert play.world.ticks_in(float(play.debug_command(tick / 30).split()[-1])) == tick


def test_a_run_that_the_test_steered_is_recorded_for_the_debugger(tmp_path):
    play = Play(btstealth.load("patrol")).run(1)
    next(iter(play.world.guards.values())).facing = 77
    play.run(0.1)
    assert play.debug_command(1) is None
    words = shlex.split(play.debug_command(1, tmp_path / "my run.rec"))
    assert Recording(words[2]).world_at(play.world.tick).state() == play.world.state()


def test_a_difference_is_headed_by_the_same_guard_s_next_decision():
    old = ["   1.00  a  x", "   2.00  b  x", "   3.00  a  x"]
    difference = first_difference(old, ["   1.00  a  x", "   1.50  a  y", *old[1:]])
    assert difference.time == 1.5
    assert difference.headline("was", "now") == ["  was:   3.00  a  x", "  now:   1.50  a  y"]
    assert difference.lines() == ["     1.00  a  x", "+    1.50  a  y"]
    assert first_difference(old, old[:2]).headline("A", "B")[1] == "  B:   no such decision"
    assert first_difference(old, old) is None


def test_a_play_takes_a_level_of_an_ldtk_project_and_its_command_names_it(tmp_path):
    project = json.loads((SAMPLES / "vault.ldtk").read_text())
    project["levels"].append(project["levels"][0] | {"identifier": "Attic", "iid": "attic"})
    (path := tmp_path / "two.ldtk").write_text(json.dumps(project))
    play = Play(path, level="Attic")
    assert play.world.level.source.level == "Attic"
    assert "--level Attic" in play.debug_command(0)
