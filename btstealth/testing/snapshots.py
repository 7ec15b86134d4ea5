"""Snapshots of decisions, kept by syrupy as one text file each."""

import hashlib
import os
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from syrupy.assertion import SnapshotAssertion
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from btstealth.errors import InputError
from btstealth.testing.alone import TreeTicks
from btstealth.testing.commands import short_path
from btstealth.testing.comparing import LineDifference, compared_lines, first_difference
from btstealth.testing.play import Play
from btstealth.tree import as_sources

_OWNERS = pytest.StashKey[dict[str, tuple[str, str | None]]]()


class DecisionsExtension(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT

    def matches(self, *, serialized_data: Any, snapshot_data: Any) -> bool:
        return compared_lines(serialized_data) == compared_lines(snapshot_data)


def check(
    request: pytest.FixtureRequest,
    snapshot: SnapshotAssertion,
    subject: Any,
    *,
    seconds: float | None = None,
    name: str | None = None,
    **options: Any,
) -> Play | TreeTicks:
    """Fail the test unless the subject decides as its snapshot says. `options` are those of `Play`."""
    __tracebackhide__ = True
    if not isinstance(subject, Play | TreeTicks):
        options["trees"] = [_beside(request.path, source) for source in as_sources(options.get("trees", ()))]
        subject = Play(_beside(request.path, subject, Path.is_file), **options).run(seconds)
    elif options or seconds is not None:
        raise InputError(f"this has run already, so it takes no {next(iter(options), 'seconds')!r}")
    run: Play | TreeTicks = subject
    text = run.text()
    name = _claim_file(request, snapshot, name)
    if snapshot(name=name) == text:
        return run
    result = snapshot.executions[snapshot.num_executions - 1]
    if result.exception:
        raise result.exception
    file = short_path(Path(result.snapshot_location))
    if result.recalled_data is None:
        pytest.fail(f"There is no snapshot {file}. Write it with: pytest --snapshot-update", pytrace=False)
    difference = first_difference(compared_lines(str(result.recalled_data)), compared_lines(text))
    assert difference is not None
    lines = _explain(difference, run, request) if isinstance(run, Play) else _explain_alone(difference)
    pytest.fail(
        "\n".join([*lines, f"If this is meant, pytest --snapshot-update rewrites {file}"]), pytrace=False
    )


def _beside(test_file: Path, source: Any, exists: Callable[[Path], bool] = Path.exists) -> Any:
    """A relative path is looked for first in the test's own folder, so that tests run from anywhere."""
    is_there = isinstance(source, str | os.PathLike) and exists(test_file.parent / source)
    return test_file.parent / source if is_there else source


def _explain(difference: LineDifference, play: Play, request: pytest.FixtureRequest) -> list[str]:
    if difference.time is None:
        return ["The snapshot has another heading, as it does at another detail.", *difference.lines(), ""]
    rate = play.world.settings.tick_rate
    tick = round(difference.time * rate)
    lines = [f"The first decision that differs is at {difference.time:.2f} s (tick {tick}):"]
    lines += [*difference.headline("was", "now"), "", *difference.lines(), ""]
    time = min(tick, play.world.tick) / rate
    command = play.debug_command(time) or play.debug_command(
        time, request.getfixturevalue("tmp_path") / "failure.rec"
    )
    return [*lines, f"See it: {command}" if command else "This run cannot be saved for the debugger."]


def _explain_alone(difference: LineDifference) -> list[str]:
    return ["The tree's outputs differ from the snapshot here:", *difference.lines(), ""]


def _claim_file(request: pytest.FixtureRequest, snapshot: SnapshotAssertion, name: str | None) -> str | None:
    """The name under which a snapshot has a file to itself. Syrupy drops punctuation; disks ignore case."""
    __tracebackhide__ = True
    file = DecisionsExtension.get_location(test_location=snapshot.test_location, index=name or snapshot.index)
    owners, test = request.config.stash.setdefault(_OWNERS, {}), request.node.nodeid
    owner = owners.setdefault(unicodedata.normalize("NFC", file).casefold(), (test, name))
    if owner == (test, name):
        return name
    # Which of two tests comes first depends on which are run, so neither can be the one to give way.
    if owner[0] != test:
        message = f"{owner[0]} has the same snapshot file, {Path(file).name}: give them other ids"
        pytest.fail(message, pytrace=False)
    return _claim_file(request, snapshot, f"{name}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:6]}")
