"""A game's own senses, commands and events, and state that a later version adds."""

import msgspec
import pytest
from testing.games import hall

import btstealth
from btstealth import InputError, Recording
from btstealth.guard.guard import Guard
from btstealth.perception.memory import Memory
from btstealth.state import Saved, Shown

PYTHON = """
import btstealth

class Gossip(btstealth.Event, kw_only=True):
    about: str

class Scandal(Gossip, kw_only=True):
    size: int

class Bribe(btstealth.Command):
    guard: str
    coins: int = 1

    def perform(self, world):
        world.tune_guard(self.guard, view_range=0)
        world.emit(Scandal(reason="money changed hands", about=self.guard, size=self.coins))
        return "thanks"

@btstealth.sense
def warmth(guard, world):
    return btstealth.Stimulus("heat", world.intruders["thief"].position, what="warmth")
"""
BRAIN = {"name": "snake", "root": {"type": "sequence", "children": [
    {"type": "perceives", "kind": "heat", "into": "spot"},
    {"type": "push_order", "order": "investigate", "args": {"at": "{spot}"}},
]}}  # fmt: skip


@pytest.fixture
def code(tmp_path):
    (path := tmp_path / "mine.py").write_text(PYTHON)
    return path


def test_a_game_s_own_are_saved_recorded_and_replayed(code, tmp_path):
    world = hall(trees=[code, BRAIN], brain="snake", senses=["warmth"])
    with world.record(tmp_path / "run.rec"):
        assert "sensed warmth at (11, 2)" in [event.reason for event in world.step(5)]
        assert world.apply({"kind": "bribe", "guard": "hall", "coins": 3}) == "thanks"
        restored = btstealth.restore(world.to_bytes(), trees=[code])
        events = world.step(60)
    assert [it.to_dict() for it in restored.step(60)] == [it.to_dict() for it in events]
    assert (events[0].kind, events[0].size) == ("scandal", 3)
    recording = Recording(tmp_path / "run.rec", [code])
    assert recording.inputs() == [(6, {"kind": "bribe", "guard": "hall", "coins": 3})]
    assert [it.kind for it in recording.frame(3).guards["hall"].sensed] == ["heat"]
    recording.verify()


def test_they_belong_to_one_world(code):
    hall(trees=[code])
    with pytest.raises(InputError, match="no input of kind 'bribe'"):
        hall().apply({"kind": "bribe", "guard": "hall"})
    with pytest.raises(InputError, match="coins"):
        hall(trees=[code]).apply({"kind": "bribe", "guard": "hall", "coins": "lots"})


def test_a_save_names_a_sense_that_is_missing(code):
    with pytest.raises(InputError, match="warmth"):
        btstealth.restore(hall(trees=[code], senses=["warmth"]).to_bytes())


def test_an_event_whose_class_is_not_loaded_keeps_its_kind_and_fields():
    world, fields = hall(), {"kind": "unheard_of", "reason": "why not", "size": 2}
    world.apply({"kind": "emit", "event": fields})
    event = btstealth.restore(world.to_bytes()).step()[1]
    assert (event.to_dict(), event.size) == (fields, 2)


def test_a_new_field_needs_no_migration_and_makes_no_recording_diverge(tmp_path, monkeypatch):
    world = hall()
    with world.record(tmp_path / "run.rec"):
        world.step(60)
    save = world.to_bytes()

    class LaterMemory(Memory):
        boredom: Shown[float] = 0.5

    class LaterGuard(Guard):
        memory: Saved[LaterMemory]

    monkeypatch.setattr("btstealth.guard.guard.Memory", LaterMemory)
    for module in ("simulation", "showing"):
        monkeypatch.setattr(f"btstealth.world.{module}.Guard", LaterGuard)
    Recording(tmp_path / "run.rec").verify()
    later = btstealth.restore(save)
    assert later.guards["hall"].memory.boredom == 0.5
    later.guards["hall"].memory.boredom = 0.75
    with later.fork().record(tmp_path / "later.rec"):
        pass
    frame = Recording(tmp_path / "later.rec").frame(60)
    assert msgspec.to_builtins(frame.guards["hall"].state)["boredom"] == 0.75
