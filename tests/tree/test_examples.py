"""The example behaviours do what they say, and do the same in Python and in JSON."""

from pathlib import Path

import pytest

import btstealth

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "behaviours"


def trace(name, *trees):
    world = btstealth.load(EXAMPLES / name / "scenario.toml", trees=[EXAMPLES / name / it for it in trees])
    return [(world.step(), world.state())[1] for _ in range(world.ticks_in(world.settings.seconds))]


def in_both_spellings(name, *nodes):
    lines = trace(name, f"{name}.py")
    assert lines == trace(name, *nodes, "json")
    return lines


def events(lines, kind):
    return [event | {"line": line} for line in lines for event in line["events"] if event["kind"] == kind]


def pushed(lines, guard):
    return [event["order"] for event in events(lines, "order_pushed") if event["guard"] == guard]


def test_the_coward_runs_to_the_alarm_and_comes_back():
    lines = in_both_spellings("coward")
    assert pushed(lines, "clerk") == ["stand", "raise_alarm", "return"]
    (alarm,) = (event for event in events(lines, "said") if "Alarm!" in event["text"])
    assert alarm["line"]["guards"]["clerk"]["pos"] == [13, 1]
    assert lines[-1]["guards"]["clerk"]["pos"] == [6, 1]


def test_the_civilian_wanders_and_the_officer_searches_where_they_reported():
    lines = in_both_spellings("civilian")
    assert pushed(lines, "visitor") == ["wander", "report"]
    assert pushed(lines, "officer")[:2] == ["stand", "search"]
    assert lines[-1]["guards"]["visitor"]["active"].startswith("wander/stroll")


def test_the_sleeper_lets_the_thief_by_until_they_come_too_close():
    lines = in_both_spellings("sleeper", "senses.py")
    asleep = [line for line in lines if line["guards"]["night"]["active"] == "doze/sleep"]
    assert sum(line["guards"]["night"]["sees"] == ["thief"] for line in asleep) > 60
    woken = events(lines, "said")[1]
    assert woken["text"] == "Huh?"
    assert woken["line"]["intruders"]["thief"]["pos"][0] == pytest.approx(2.5, abs=0.1)
    assert pushed(lines, "night")[:2] == ["doze", "chase"]


def test_an_example_edited_in_mid_run_keeps_its_guard_and_takes_the_new_line(tmp_path):
    file = tmp_path / "coward.py"
    file.write_text(source := (EXAMPLES / "coward" / "coward.py").read_text())
    edited, unedited = (btstealth.load(EXAMPLES / "coward" / "scenario.toml", trees=[file]) for _ in range(2))
    while edited.guards["clerk"].active != "raise_alarm/run to alarm":
        assert edited.step() == unedited.step()
        assert edited.time < 10
    file.write_text(source.replace("Alarm! Intruder at {squad.trouble}!", "Guards!"))
    assert edited.reload()
    said = [event.text for event in edited.step(150) if isinstance(event, btstealth.events.Said)]
    unedited.step(150)
    assert said == ["Guards!"]
    assert edited.state() == unedited.state()
