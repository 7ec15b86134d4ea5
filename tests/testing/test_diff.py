"""`btstealth diff`."""

import json

import pytest
from testing.games import hall
from tree.terminal import btstealth_command


def write_run(name, ticks=240, noise_at=None):
    world, lines = hall(), []
    with world.record(f"{name}.rec"):
        for tick in range(ticks):
            if tick == noise_at:
                world.guards["hall"].orders.push("walk", to=(1, 2))
            world.step()
            lines.append(json.dumps(world.state()))
    return lines


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text("\n".join(write_run("a")) + "\n")


@pytest.mark.parametrize("detail", ["orders", "nodes", "positions"])
def test_a_recording_and_a_trace_of_one_run_are_the_same(detail):
    status, out, _ = btstealth_command("diff", "a.rec", "a.jsonl", "--detail", detail)
    assert status == 0
    assert out.endswith("decisions, up to 8.00 s.\n")


def test_the_first_decision_that_differs_leads():
    write_run("b", noise_at=59)
    status, out, _ = btstealth_command("diff", "a.jsonl", "b.rec")
    lines = out.splitlines()
    assert (status, lines[0]) == (1, "The first decision that differs is at 2.00 s (tick 60):")
    assert lines[2].startswith("  B:   2.00  hall      patrol > walk")
    assert lines[-1] == "See B: btstealth debug b.rec --time 2"


def test_a_run_that_stops_early_says_so(tmp_path):
    write_run("b", ticks=35)
    data = (tmp_path / "b.rec").read_bytes()
    (tmp_path / "b.rec").write_bytes(data[:-40])
    status, out, _ = btstealth_command("diff", "a.rec", "b.rec")
    assert status == 1
    assert "B ends before that, at 1.00 s." in out
    assert "b.rec is truncated" in out


def test_a_trace_as_an_editor_saves_it_is_the_same(tmp_path):
    text = (tmp_path / "a.jsonl").read_text()
    (tmp_path / "b.jsonl").write_bytes(("\ufeff\n" + text + "\n").replace("\n", " \r\n").encode())
    assert btstealth_command("diff", "a.jsonl", "b.jsonl")[0] == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "bad: it holds no ticks"),
        ("  0.03  hall  starts patrol", "bad:1: it is not a recording, or a trace"),
        ('\n{"tick": 1}', "bad:2: "),
    ],
)
def test_anything_else_is_refused_with_its_place(content, message, tmp_path):
    (tmp_path / "bad").write_text(content)
    status, _, err = btstealth_command("diff", "a.rec", "bad")
    assert (status, err.startswith(message)) == (2, True)


def test_an_unknown_guard_is_not_taken_for_agreement():
    status, _, err = btstealth_command("diff", "a.rec", "a.jsonl", "--guard", "hal")
    assert (status, "did you mean 'hall'" in err) == (2, True)
