"""Recordings as files: crashes, earlier files, following, versions and damage."""

import contextlib
import errno
import os
import random
import re
import subprocess
import sys
import zlib

import pytest
from msgspec.msgpack import decode, encode
from testing.games import SAMPLES, hall, record_sample

from btstealth import InputError
from btstealth.storage.containers import RECORDING, SAVE, compress, decompress
from btstealth.storage.recording import layout as recording_format
from btstealth.storage.recording.layout import BlockKind
from btstealth.world.replay import Recording, is_recording


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.rec"


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    file = tmp_path_factory.mktemp("good") / "good.rec"
    record_sample(file)
    return file.read_bytes()


def test_the_file_is_never_more_than_a_second_behind_and_a_follower_keeps_up(path):
    world = hall()
    with world.record(path):
        follower = Recording(path)
        for _ in range(100):
            world.step()
            assert follower.refresh() == (world.tick % 30 == 0)
            assert world.tick - follower.last_tick < 30
        assert "still being written" in follower.notice
    assert follower.refresh()
    assert (follower.last_tick, follower.finished) == (100, True)
    assert follower.frame(100).guards["hall"].pos == pytest.approx(world.guards["hall"].position, abs=1e-3)
    with (world := hall(seed=5)).record(path):
        world.step(3)
    assert follower.refresh()
    assert (follower.last_tick, follower.settings.seed) == (3, 5)


def test_a_recorder_that_is_never_closed_finishes_when_the_program_ends(path):
    hall().record(path).close()
    program = "import btstealth, sys; w = btstealth.load('patrol'); w.record(sys.argv[1]); w.step(47)"
    subprocess.run([sys.executable, "-c", program, path], check=True)
    assert (Recording(path).last_tick, Recording(path).finished) == (47, True)
    assert list(path.parent.iterdir()) == [path]


def test_no_failure_destroys_an_earlier_file(path, monkeypatch):
    hall().record(path).close()
    first = path.read_bytes()
    world = hall()
    world.guards["hall"].blackboard["sprite"] = object()
    with pytest.raises(InputError, match="sprite"):
        world.record(path)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space"):
        patch.setattr(os, "fsync", no_space)
        hall().record(path)
    assert [(file.name, file.read_bytes()) for file in path.parent.iterdir()] == [("run.rec", first)]
    for ticks in (40, 50):
        with pytest.raises(ZeroDivisionError), (world := hall()).record(path):
            world.step(ticks)
            raise ZeroDivisionError
    assert path.with_name("run.rec.previous").read_bytes() == first
    assert [Recording(file).last_tick for file in (path.with_name("run.rec.previous-2"), path)] == [40, 50]


def no_space(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_stops_the_recording_and_not_the_world(path):
    world = hall()
    recorder = world.record(path)
    world.step(30)
    recorder._file.write = no_space
    with pytest.raises(InputError, match=r"run\.rec: cannot be written: No space"):
        world.step(30)
    world.step(60)
    recorder.close()
    assert Recording(path).last_tick == 30


def test_a_place_that_cannot_hold_a_recording_is_refused(tmp_path):
    for place in (tmp_path, tmp_path / "missing" / "run.rec"):
        with pytest.raises(InputError, match="cannot be written"):
            hall().record(place)


@pytest.mark.parametrize("version", range(1, RECORDING.version + 1))
def test_a_recording_of_every_version_opens(version):
    recording = Recording(SAMPLES / f"version-{version}.rec")
    frame = recording.frame(11)
    assert (recording.last_tick, frame.intruders["thief"].pos) == (90, (4, 1))
    assert frame.guards["hall"].detail.blackboard["mood"] == "calm"
    assert [recording.level_at(tick).is_walkable((6, 2)) for tick in (10, 11)] == [False, True]
    assert "caught" in [event.kind for _, event in recording.events()]
    assert recording.world_at(0).guards["hall"].orders.names == ["patrol"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a btstealth recording"),
        (b"\x89PNG\r\n" * 9, "not a btstealth recording"),
        (b"cos\nsystem\n(S'true'\ntR.", "not a btstealth recording"),
        (SAVE.header, "a save, not a recording"),
        (RECORDING.signature[:9], "truncated"),
        (RECORDING.header + b"\x01", "truncated before its first tick"),
        (RECORDING.signature + (RECORDING.version + 1).to_bytes(2, "little"), "newer btstealth"),
        (None, "cannot be read"),
    ],
)
def test_what_is_not_a_recording_gets_its_cause(content, message, path):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"run\.rec: .*{message}"):
        Recording(path)
    assert is_recording(path) == (content or b"").startswith(RECORDING.signature)


def test_a_cut_or_flipped_file_gives_its_good_part_and_says_so(good, path):
    path.write_bytes(good)
    whole, dice, opened = Recording(path), random.Random(1), set()
    for _ in range(120):
        at = dice.randrange(len(good) - 1500, len(good)) if dice.random() < 0.8 else dice.randrange(len(good))
        flipped = good[:at] + bytes([good[at] ^ 1 << dice.randrange(8)]) + good[at + 1 :]
        path.write_bytes(dice.choice([good[:at], good[:at] + bytes(99), flipped]))
        try:
            recording = Recording(path)
        except InputError:
            continue
        last = recording.last_tick
        opened.add(last)
        assert f"after tick {last}" in recording.notice
        assert (recording.frame(last), recording.events()) == (whole.frame(last), whole.events(0, last))
        with pytest.raises(InputError, match=f"has no tick {last + 1}"):
            recording.frame(last + 1)
    assert len(opened) > 2


def spoilt(value, dice):
    """A copy with one part missing or of another kind."""
    if not (value and isinstance(value, dict | list)) or dice.random() < 0.12:
        return dice.choice([None, -1, 2**62, 1e300, "x", "", [], {}, [[]], {"$": "enum"}, True])
    value = value.copy()
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.15:
        del value[key]
    else:
        value[key] = spoilt(value[key], dice)
    return value


def spoilt_frames(frames, dice):
    if dice.random() < 0.3:
        return frames | {"tracks": compress(encode(spoilt(decode(decompress(frames["tracks"])), dice)))}
    if not frames["whole"]:
        return spoilt(frames, dice)
    stills = [
        [part and encode(spoilt(decode(part), dice)) for part in tick]
        for tick in decode(decompress(frames["stills"]))
    ]
    return frames | {"stills": compress(encode(stills))}


def test_wrong_content_under_a_right_checksum_is_only_ever_an_input_error(good, path):
    blocks, dice, refused = (
        recording_format.split_blocks(good[len(RECORDING.header) :])[0],
        random.Random(2),
        0,
    )
    for _ in range(int(os.environ.get("BTSTEALTH_FUZZ", 100))):
        chosen = dice.choice(blocks)
        document = decode(zlib.decompress(chosen.payload))
        document = (
            spoilt_frames(document, dice) if chosen.kind == BlockKind.FRAMES else spoilt(document, dice)
        )
        wrong = chosen._replace(payload=zlib.compress(encode(document)))
        if dice.random() < 0.15:
            wrong = chosen._replace(**{dice.choice(["first", "last"]): dice.choice([-5, 33, 2**40])})
        path.write_bytes(
            RECORDING.header + b"".join((wrong if it is chosen else it).to_bytes() for it in blocks)
        )
        refused += 1
        with contextlib.suppress(InputError):
            recording = Recording(path)
            for read in (recording.frame, recording.level_at, recording.outlines, recording.guard_lines):
                read(chosen.last)
            recording.events(), recording.stacks(), recording.inputs(), recording.world_at(12)
            refused -= 1
    assert refused > 30


def test_the_manual_s_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    manual = (SAMPLES.parents[2] / "docs" / "recordings.md").read_text("utf-8")
    exec("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", manual)), {})
    assert "patrol" in capsys.readouterr().out
