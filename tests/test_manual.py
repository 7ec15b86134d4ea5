"""The README and the guard pages: examples run, tables are complete, and links lead somewhere."""

import re
from pathlib import Path

import pytest

import btstealth
from btstealth.formats.scenario import bundled_scenarios
from btstealth.guard.library import guard_library
from btstealth.world.commands import BUILT_IN

ROOT = Path(__file__).resolve().parents[1]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/cast.md",
        "docs/events.md",
        "docs/extending.md",
        "docs/guards.md",
        "docs/maps.md",
        "docs/saves.md",
        "docs/scenarios.md",
        "docs/turns.md",
    ],
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```(python|toml)\n(.*?)^```$", text_of(page), re.DOTALL | re.MULTILINE)
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(compile(code, page, "exec"), {})
        else:
            Path("example.toml").write_text(code)
            assert btstealth.load("example.toml").step(300)


def test_the_tables_name_everything():
    guards, scenarios = text_of("docs/guards.md"), text_of("docs/scenarios.md")
    assert not [name for name in btstealth.Profile.__struct_fields__ if f"`{name}`" not in guards]
    assert not [name for name in [*bundled_scenarios(), *BUILT_IN] if f"`{name}`" not in scenarios]
    for name, priorities in re.findall(
        r"^\| `(\w+)[^|]*\| (\d+) \| [a-z]", guards.split("## Profile")[0], re.MULTILINE
    ):
        assert guard_library().trees[name].priority == int(priorities)


def test_every_event_is_listed_with_its_fields():
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|", text_of("docs/events.md"), re.MULTILINE)
    assert {kind: set(re.findall(r"`(\w+)`", fields)) for kind, fields in rows} == {
        kind: set(event.__struct_fields__) - {"guard", "reason"}
        for kind, event in btstealth.events.event_types().items()
        if event.__module__ == "btstealth.events"
    }


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", text_of(page)):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors_in(target), f"{page.name} links to {file}#{anchor}"
