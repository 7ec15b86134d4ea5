import json
import random
import subprocess
import sys
import zlib
from pathlib import Path

import msgspec
import pytest
from playing import patrol, room, walk, world_of

import btstealth
from btstealth.formats.scenario import bundled_scenarios
from btstealth.storage import containers
from btstealth.storage.containers import SAVE

SAMPLES = Path(__file__).parent / "samples"
NODES = """
import btstealth

class Tally(btstealth.Leaf):
    def enter(self, guard):
        self.seen = {(0, 0)}
    def step(self, guard):
        self.seen.add((len(self.seen), int(self.random.random() * 99)))
        guard.say(str(sorted(self.seen)[-1]))
        return btstealth.RUNNING

count = btstealth.define_tree("count", Tally())
"""


def trace(world, ticks):
    return [(world.step(), world.state())[1] for _ in range(ticks)]


@pytest.mark.parametrize("scenario", bundled_scenarios())
def test_a_run_saved_at_random_ticks_carries_on_as_the_unbroken_one(scenario):
    world = btstealth.load(scenario)
    unbroken, rng = btstealth.load(scenario), random.Random(scenario)
    ticks = world.ticks_in(world.settings.seconds)
    for tick in [*sorted(rng.sample(range(ticks), 12)), ticks]:
        assert world.step(tick - world.tick) == unbroken.step(tick - unbroken.tick)
        # Each stretch runs on a copy of a copy, so anything dropped shows sooner or later.
        world = btstealth.restore(world.to_bytes()) if rng.random() < 0.5 else world.fork()
        assert world.state() == unbroken.state()


@pytest.mark.parametrize("scenario", ["doorway", "noise", "squad"])
def test_forking_at_every_tick_changes_nothing(scenario):
    world, unbroken = btstealth.load(scenario), btstealth.load(scenario)
    for _ in range(200):
        world = world.fork()
        assert trace(world, 1) == trace(unbroken, 1)


def test_doors_graph_edits_blackboards_and_pending_inputs_are_saved():
    world = world_of("#...#...+..#", (1, 0), order=walk((10, 0)), brain="hunter")
    world.level.graph.add_edge((3, 0), (5, 0), weight=4)
    world.guards["hall"].blackboard["seen"] = {(1, 2): [btstealth.SUCCESS]}
    world.guards["hall"].squad_blackboard["alarm"] = 3
    world.update(1.51)
    world.lock((8, 0))
    world.noise((2, 0), 5)
    twin = btstealth.restore(world.to_bytes())
    assert twin.guards["hall"].blackboard == world.guards["hall"].blackboard
    assert (twin.guards["hall"].squad_blackboard, twin.blend) == ({"alarm": 3}, world.blend)
    assert trace(twin, 600) == trace(world, 600)


def test_a_fork_is_independent():
    world = btstealth.load("patrol")
    twin = world.fork()
    twin.lock((6, 1))
    twin.level.set_tile((3, 1), "#")
    twin.guards["rounds"].blackboard["mine"] = 1
    twin.step(90)
    assert trace(world, 200) == trace(btstealth.load("patrol"), 200)


def test_a_save_stands_alone_and_carries_a_users_node_into_a_new_process(tmp_path):
    nodes, scenario = tmp_path / "nodes.py", tmp_path / "level.toml"
    nodes.write_text(NODES)
    scenario.write_text('grid = "..."\n[[guards]]\nat = [1, 0]\norder = { type = "count" }')
    world = btstealth.load(scenario, trees=[nodes])
    world.step(40)
    world.save(tmp_path / "quick.save")
    scenario.unlink()
    code = """
import btstealth, json
world = btstealth.restore("quick.save", trees=["nodes.py"])
world.step(60)
print(json.dumps(world.state()))
"""
    output = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True
    ).stdout
    assert json.loads(output) == trace(world, 60)[-1]
    with pytest.raises(btstealth.InputError, match="tally"):
        btstealth.restore(tmp_path / "quick.save")


def test_a_save_keeps_its_trees_until_their_file_is_edited_and_reloaded(tmp_path):
    file = tmp_path / "chant.json"

    def write(text):
        file.write_text(
            json.dumps({"name": "chant", "root": {"type": "repeat", "child": {"type": "say", "text": text}}})
        )

    write("old")
    saved = world_of(room(3, 3), (1, 1), trees=[file], order={"type": "chant"}).to_bytes()
    write("newer")
    world = btstealth.restore(saved, trees=[file])
    assert world.step()[-1].text == "old"
    write("newest")
    assert world.reload()
    assert world.step()[-1].text == "newest"


def test_a_restore_shares_the_bundled_trees_unless_the_game_now_has_its_own(tmp_path):
    own = {"name": "chant", "root": {"type": "say", "text": "om"}}
    world = world_of(room(3, 3), (1, 1), trees=[own], order=patrol((0, 0), (2, 2)))
    for trees in ([], [own]):
        assert btstealth.restore(world.to_bytes(), trees).library.tree("hunt") is world.library.tree("hunt")
    for root in (own["root"], {"type": "no such node"}):
        restored = btstealth.restore(world.to_bytes(), [{"name": "patrol", "root": root}])
        assert trace(restored, 30) == trace(world.fork(), 30)


def test_state_that_cannot_be_saved_is_named_and_the_earlier_file_is_kept(tmp_path):
    path = tmp_path / "quick.save"
    world = world_of(room(3, 3), (1, 1))
    world.save(path)
    earlier = path.read_bytes()
    world.guards["hall"].blackboard["socket"] = object()
    with pytest.raises(btstealth.InputError, match="guard 'hall', blackboard key 'socket'"):
        world.save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (earlier, [path])


def test_only_an_ordinary_file_is_replaced(tmp_path):
    with pytest.raises(btstealth.InputError, match="not an ordinary file"):
        world_of(room(3, 3), (1, 1)).save(tmp_path)


def test_a_failed_write_keeps_the_earlier_file(tmp_path, monkeypatch):
    path = tmp_path / "quick.save"
    path.write_bytes(b"btstealth save\nearlier")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(btstealth.InputError, match="No space left"):
        world_of(room(3, 3), (1, 1)).save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"btstealth save\nearlier", [path])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-20], "truncated"),
        (lambda data: data[:9], "truncated"),
        (lambda data: b"", "not a btstealth save"),
        (lambda data: b"\x80\x04pickle", "not a btstealth save"),
        (lambda data: data[:15] + b"\x09" + data[16:], "newer btstealth"),
        (lambda data: data[:99] + bytes(9) + data[108:], "damaged"),
    ],
)
def test_a_spoilt_file_gets_a_clear_error(tmp_path, spoil, message):
    path = tmp_path / "quick.save"
    path.write_bytes(spoil(world_of(room(3, 3), (1, 1)).to_bytes()))
    with pytest.raises(btstealth.InputError, match=f"quick.save: .*{message}"):
        btstealth.restore(path)


def test_a_save_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(containers, "MAX_DECOMPRESSED", 2**20)
    for kind, compress in ((SAVE, containers.compress), (SAVE._replace(version=2), zlib.compress)):
        with pytest.raises(btstealth.InputError, match="more than 1 MiB"):
            btstealth.restore(kind.header + compress(bytes(2**21)))


@pytest.mark.parametrize("size", [0, 99, 100, 101, 200, 1234])
def test_a_stream_of_several_pieces_unpacks_whole_unless_it_is_cut_short(monkeypatch, size):
    monkeypatch.setattr(containers, "_PIECE", 100)
    content = random.Random(0).randbytes(size)
    assert containers.inflate(zlib.compress(content)) == content
    with pytest.raises(btstealth.InputError, match="truncated"):
        containers.inflate(zlib.compress(content)[:-1])


def test_altered_contents_open_or_raise_input_error_and_nothing_else():
    world = btstealth.load("squad")
    world.guards["cellar"].orders.push("patrol", route=patrol((3, 10), (9, 10))["route"])
    world.step(90)
    data, rng, refused = world.to_bytes(), random.Random(0), 0
    save = msgspec.msgpack.decode(containers.decompress(data[17:]))
    for _ in range(60):
        state = holder = msgspec.msgpack.decode(save["state"])
        while (
            isinstance(
                inner := holder[
                    key := rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
                ],
                dict | list,
            )
            and inner
            and rng.random() < 0.9
        ):
            holder = inner
        holder[key] = rng.choice([None, -1, 10**9, float("nan"), "x", [], {}, b"x"])
        try:
            btstealth.restore(
                data[:17]
                + containers.compress(msgspec.msgpack.encode(save | {"state": msgspec.msgpack.encode(state)}))
            )
        except btstealth.InputError:
            refused += 1
    assert refused > 20


def test_a_save_of_each_version_still_opens_and_plays_on():
    assert [path.name for path in sorted(SAMPLES.glob("*.save"))] == [
        f"v{n + 1}.save" for n in range(SAVE.version)
    ]
    for path in SAMPLES.glob("*.save"):
        world = btstealth.restore(path)
        assert world.state() == json.loads(path.with_suffix(".json").read_text())
        assert any(event.kind == "caught" for event in world.step(300))
