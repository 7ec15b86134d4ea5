"""docs/api.md lists every public name and member, and nothing that has gone."""

import inspect
import re
from functools import reduce
from pathlib import Path

import pytest

import btstealth
import btstealth.tree

ROOT = Path(__file__).resolve().parents[1]
PARTS = re.split(r"^#+ `(.*)`$", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
# For each heading, the names in the first column of its tables, with the arguments shown for them.
INDEX = {
    heading: dict(re.findall(r"`(\w+)(?:\((.*?)\))?`", " ".join(re.findall(r"(?m)^\| (`.*?) \|", body))))
    for heading, body in zip(PARTS[1::2], PARTS[2::2], strict=True)
}
MODULES = {"btstealth": btstealth, "btstealth.testing": btstealth.testing}
# Members that only other parts of btstealth use. A new member goes here or in the index.
INTERNAL = {
    "World": "simulation",
    "Guard": "capture restore show shown clock contact context doors fit"
    " locomotion perceiver perception seed",
    "Intruder": "capture restore show shown actor spec tread tune",
    "Level": "barriers flipped_steps set_smoke shortcuts when_idle",
    "Obstacle": "checked",
    "Evidence": "claimed_by",
    "Command": "subject",
    "Recording": "guard_lines",
    "Frame": "state",
    "InputError": "in_file",
    "DivergenceError": "in_file",
    "testing.Play": "debug_command",
    "testing.TreeCoverage": "add seen sites",
    "testing.Crossing": "search throws_tried",
}
# These are mostly the engine's own workings, so a member is public only once it is in the index.
MOSTLY_INTERNAL = {
    "guard.orders",
    "guard.memory",
    "Sighting",
    "Spec",
    "Definition",
    "Tree",
    "TreeInstance",
    "Library",
}


def exported(module):
    stub = Path(module.__file__).with_suffix(".pyi").read_text(encoding="utf-8")
    return set(re.findall(r" as (\w+)$", stub, re.MULTILINE))


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    """What each heading describes: an instance, where its class alone does not show every attribute."""
    world, path = btstealth.load("post"), tmp_path_factory.mktemp("api") / "post.rec"
    guard, tree = world.guards["sentry"], btstealth.load_tree("return")
    with world.record(path) as recorder:
        world.step()
    instances = [
        *(world, world.level, world.library, guard, world.intruders["thief"], recorder),
        *(btstealth.Recording(path), btstealth.Overlay(world), tree, tree.definition, btstealth.nodes.idle()),
        *(btstealth.InputError(), btstealth.NodeError("", 0, "", "", 0, "")),
        btstealth.DivergenceError(path, 0, 0, ""),
        btstealth.tree.TreeDocument.new({"name": "empty"}, world.library),
        *(btstealth.testing.Play(world), btstealth.testing.TreeCoverage()),
    ]
    by_class = {type(it): it for it in instances} | {btstealth.TreeInstance: tree.build()}
    found = MODULES | {"guard.orders": guard.orders, "guard.memory": guard.memory}
    for heading in INDEX.keys() - found.keys():
        kind = reduce(getattr, heading.split("."), btstealth)
        found[heading] = by_class.get(kind, kind)
    return found


def members_of(subject):
    if inspect.ismodule(subject):
        return exported(subject)
    names = {*dir(subject), *getattr(subject, "__dataclass_fields__", ())}
    return {name for name in names if not name.startswith("_")}


def inherited_by(subject):
    kind = subject if inspect.isclass(subject) else type(subject)
    foreign = (base for base in kind.__mro__ if not base.__module__.startswith("btstealth"))
    return {name for base in foreign for name in dir(base)}


def takes_a_docstring(member):
    return inspect.isclass(member) or inspect.isroutine(member) or isinstance(member, property)


@pytest.mark.parametrize("heading", INDEX)
def test_a_section_lists_exactly_the_public_members(subjects, heading):
    subject, listed = subjects[heading], INDEX[heading].keys()
    members = members_of(subject)
    assert not listed - members, "these are in docs/api.md, but have gone"
    unlisted = members - listed - inherited_by(subject) - set(INTERNAL.get(heading, "").split())
    if heading == "Guard":
        unlisted -= set(btstealth.Profile.__struct_fields__)
    assert heading in MOSTLY_INTERNAL or not unlisted, "list these in docs/api.md, or in INTERNAL"


@pytest.mark.parametrize("heading", INDEX)
def test_what_is_listed_has_a_docstring_and_takes_the_arguments_shown(subjects, heading):
    subject = subjects[heading]
    for name, arguments in INDEX[heading].items():
        is_own = inspect.ismodule(subject) or inspect.isclass(subject)
        member = getattr(subject if is_own else type(subject), name, None)
        if name not in inherited_by(subject) and takes_a_docstring(member):
            assert member.__doc__, name
        if shown := re.findall(r"\w+", arguments):
            assert [it for it in inspect.signature(member).parameters if it in shown] == shown, name


def test_every_public_class_has_a_section(subjects):
    for prefix, module in ("", btstealth), ("testing.", btstealth.testing):
        classes = {name for name in exported(module) if inspect.isclass(getattr(module, name))}
        # guards.md has the profile's values, and `Status` is py_trees' own.
        assert not {prefix + name for name in classes - {"Profile", "Status"}} - INDEX.keys()
