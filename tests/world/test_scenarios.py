import contextlib
import io
import json
import random

import pytest
from playing import Run

import btstealth
from btstealth.cli.app import main
from btstealth.world.commands import BUILT_IN

CLEAN = """\
grid = '''
###########
#....+....#
###########
'''
seconds = 3

[[guards]]
name = "Zoë"
at = [1, 1]
facing = -360
order = { type = "patrol", route = [[9, 1], [1, 1]] }

[[intruders]]
name = "thief"
at = [9, 1]
script = [{ wait = 2 }, { run = [6, 1] }, { noise = 8 }]

[[events]]
time = 1
lock = [5, 1]
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="level.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def command(monkeypatch, capsys):
    def command(*arguments):
        monkeypatch.setattr("sys.argv", ["btstealth", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return (stopped.value.code, *capsys.readouterr())

    return command


def lines(path):
    return Run(btstealth.load(path), 3).lines


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (CLEAN.replace("\n", "\r\n"), "level.toml"),
        ("\ufeff" + CLEAN, "level.toml"),
        (CLEAN.replace("\n", "  \n"), "level.toml"),
        (CLEAN.replace("'''\n#", "'''\n\n#").replace("#\n'''", "#\n\n'''"), "level.toml"),
        (CLEAN.replace("\n#", "\n    #"), "level.toml"),
        (CLEAN.replace("....#\n", "....\n"), "level.toml"),
        (CLEAN, "Étage un.TOML"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_run(write, text, name):
    assert lines(write(text, name)) == lines(write(CLEAN, "clean.toml"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#....+", "#..?.+", r":3:4: unknown map character '\?'"),
        ("at = [1, 1]", "at = [0, 1]", r":10: guards\[0\].at: \(0, 1\) is in a wall"),
        ("at = [1, 1]", "at = [40, 1]", r":10: guards\[0\].at: .*off the map"),
        ("at = [1, 1]\n", "", r":8: guards\[0\]: 'at' is missing"),
        ("facing", "facng", r":11: guards\[0\].facng: unknown key 'facng'; did you mean 'facing'"),
        ("facing = -360", "view_range = nan", r":11: guards\[0\].view_range: expected a number"),
        ("facing = -360", 'brain = "clasic"', r":11: guards\[0\].brain: .*did you mean 'classic'"),
        ("facing = -360", "keys = [[4, 1]]", r":11: guards\[0\].keys\[0\]: there is no door at \(4, 1\)"),
        ("#....+", "#....#", r":12: guards\[0\].order.route\[0\]: \(9, 1\) cannot be reached"),
        ("[[9, 1], [1, 1]]", "[]", r":12: guards\[0\].order.route: needs at least one"),
        ("route =", "rout =", r":12: guards\[0\].order: .*did you mean 'route'"),
        ('"thief"', '"Zoë"', r":15: intruders\[0\].name: the name 'Zoë' is used twice"),
        ("wait = 2", "wait = -2", r":17: intruders\[0\].script\[0\].wait: expected a number >= 0"),
        ("wait = 2", "wait = 2, noise = 1", r":17: intruders\[0\].script\[0\]: needs exactly one of"),
        ("lock = [5, 1]", "lock = [6, 1]", r":21: events\[0\].lock: there is no door"),
        ("lock = [5, 1]", 'input = { kind = "explode" }', r":21: events\[0\].input: .*'explode'"),
        ("seconds = 3", "secs = 3", r":6: secs: unknown key"),
        ("seconds = 3", "seconds = ", r":6:11: not valid TOML"),
        ("seconds = 3", 'map = "other.txt"', r"exactly one of `grid` and `map`"),
        ("[[guards]]", "[guards]", r":8: guards: expected a list"),
    ],
)
def test_a_fault_gets_its_place_and_cause(write, old, new, message):
    with pytest.raises(btstealth.InputError, match=rf"level\.toml.*{message}"):
        btstealth.load(write(CLEAN.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('kind = "pop"', "'name' is missing"),
        ('kind = "pop", name = "Zoe"', "name: no guard is called 'Zoe'; did you mean 'Zoë'"),
        ('kind = "place", name = "Zoë", at = [1, 1]', "name: no intruder is called 'Zoë'"),
        ('kind = "place", name = "thief", at = "here"', "at: expected a list"),
        ('kind = "noise", at = [1, 1], radius = 3, wat = "x"', "wat: unknown key 'wat'"),
        ('kind = "push", name = "Zoë", order = "wlak"', "order: .*did you mean 'walk'"),
        ('kind = "push", name = "Zoë", order = "walk"', "order: 'walk' needs the argument 'to'"),
        ('kind = "tune_guard", name = "Zoë", values = { hearing = -1 }', "values.hearing: expected a number"),
        ('kind = "add_guard", name = "new", at = [2, 1], fields = { brain = "x" }', "brain: .*no tree"),
        ('kind = "place", name = "thief", at = [nan, 1]', r"at\[0\]: expected a finite number"),
        ('kind = "level", change = { tile = [99, 1], char = "#" }', "off the map"),
        ('kind = "blackboard", values = { a = 1 }', "needs either a guard's name"),
    ],
)
def test_a_bad_input_event_is_refused_at_load_and_not_in_mid_run(write, written, message):
    with pytest.raises(btstealth.InputError, match=rf"level\.toml:21: events\[0\]\.input.*{message}"):
        btstealth.load(write(CLEAN.replace("lock = [5, 1]", f"input = {{ {written} }}")))


def test_mangled_inputs_apply_or_raise_input_error(write):
    rng, applied = random.Random(0), 0
    values = [None, -1, 2.5, float("nan"), "", "Zoë", "thief", "walk", [2, 1], [1e300, 1], [[]], {}, {"a": 1}]
    for kind, fields in BUILT_IN.items():
        world = btstealth.load(write(CLEAN))
        for _ in range(150):
            change = {name: rng.choice(values) for name in fields.__struct_fields__ if rng.random() < 0.7}
            with contextlib.suppress(btstealth.InputError):
                world.apply({"kind": kind, **change})
                applied += 1
            world.step()
    assert applied > 50


def test_an_input_event_may_name_someone_whom_another_adds(write):
    events = """events = [
        { time = 0.2, input = { kind = "turn_guard", name = "new", facing = 90 } },
        { time = 1, knock_out = "new" },
        { time = 0.1, input = { kind = "add_guard", name = "new", at = [1, 0] } },
    ]"""
    world = btstealth.load(write(f'grid = "#...#"\n{events}'))
    world.step(6)
    assert world.guards["new"].facing > 45


def test_a_repeated_name_is_reported_beside_another_fault_in_its_first_owner(write):
    text = CLEAN.replace("at = [1, 1]", "at = [0, 1]", 1).replace('"thief"', '"Zoë"')
    with pytest.raises(btstealth.InputError, match=r"(?s)in a wall.*'Zoë' is used twice"):
        btstealth.load(write(text))


def test_every_fault_is_reported_at_once(write):
    text = CLEAN.replace("seconds", "secs").replace("facing", "facng").replace("lock = [5", "lock = [6")
    with pytest.raises(btstealth.InputError) as error:
        btstealth.load(write(text))
    assert [fault.line for fault in error.value.faults] == [6, 11, 21]


def test_a_place_that_is_walled_off_is_found_among_many_that_are_not(write):
    guards = [
        f'{{ at = [{x}, 0], order = {{ type = "walk", to = [{61 if x == 55 else 0}, 0] }} }}'
        for x in range(60)
    ]
    with pytest.raises(btstealth.InputError) as error:
        btstealth.load(write(f'grid = "{"." * 60}#."\nguards = [{", ".join(guards)}]'))
    assert [fault.place for fault in error.value.faults] == ["guards[55].order.to"]


def test_faults_stop_at_two_hundred(write):
    with pytest.raises(btstealth.InputError, match="stopped looking after 200 faults") as error:
        btstealth.load(write('grid = "."\n' + "[[lamps]]\nat = [0, 0]\nradus = 1\n" * 900))
    assert [fault.line for fault in error.value.faults[198:]] == [598, 601, None]


def test_a_scenario_never_runs_python(write, tmp_path):
    write(f"open({str(tmp_path / 'ran')!r}, 'w')", "evil.py")
    with pytest.raises(btstealth.InputError, match="never runs Python"):
        btstealth.load(write('trees = ["evil.py"]\n' + CLEAN))
    btstealth.load(write('trees = ["."]\n' + CLEAN))
    assert not (tmp_path / "ran").exists()


def test_only_the_map_is_required_and_links_join_its_parts(write):
    write("#..#..#", "plan.txt")
    assert btstealth.load(write('map = "plan.txt"')).level.path((1, 0), (5, 0)) is None
    world = btstealth.load(write('map = "plan.txt"\nlinks = [{ between = [[2, 0], [4, 0]], length = 3 }]'))
    assert world.level.path((1, 0), (5, 0)).cost == 5


def test_run_prints_a_line_for_each_decision_with_its_reason(command):
    status, output, _ = command("run", "post", "--seconds", 2)
    assert status == 0
    assert "   1.53  sentry  starts chase: saw thief at (9, 1)" in output.splitlines()


def test_run_json_prints_the_trace_line_of_each_tick(command):
    output = command("run", "post", "--seconds", 2, "--json")[1]
    assert [json.loads(line) for line in output.splitlines()] == Run(btstealth.load("post"), 2).lines


def test_names_stay_plain_text_in_the_log(command, write):
    output = command("run", write(CLEAN.replace("Zoë", r"[red]\u001b[2J\n")))[1]
    assert r"[red]\x1b[2J\n" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["musem"], "did you mean 'museum'"),
        (["post", "--seconds", "-1"], "0 or more"),
        (["post", "--trees", "no.py"], "no.py"),
    ],
)
def test_bad_input_is_exit_status_two_and_a_message(command, arguments, message):
    status, output, error = command("run", *arguments)
    assert (status, output) == (2, "")
    assert message in error


def test_a_node_that_raises_is_named_without_losing_the_log(command, write):
    source = """import btstealth
@btstealth.action
def boom(guard):
    1 / 0
patrol = btstealth.define_tree("patrol", boom(), params={"route": list})
"""
    nodes = write(source, "boom.py")
    status, _, error = command("run", write(CLEAN), "--trees", nodes)
    assert status == 2
    assert "guard 'Zoë', tick 1, node patrol/boom: ZeroDivisionError" in error
    assert "boom.py:4" in error


def test_too_many_guards_are_refused_before_any_is_made(write):
    with pytest.raises(btstealth.InputError, match="20,001 guards; the limit is 20,000"):
        btstealth.load(write('grid = "."\nguards = [' + "{ at = [0, 0] }," * 20_001 + "]"))


def test_a_name_that_the_terminal_cannot_show_is_escaped(write, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdout", terminal)
    monkeypatch.setattr("sys.argv", ["btstealth", "run", str(write(CLEAN))])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert rb"Zo\xeb" in terminal.buffer.getvalue()
