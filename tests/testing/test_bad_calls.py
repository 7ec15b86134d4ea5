"""Whatever one argument of a call to `btstealth.testing` is, it works or raises `InputError`."""

import contextlib
import inspect

import pytest

from btstealth import InputError, NodeError, testing

BAD = [None, -1, float("nan"), "x", [None], {1: 2}]


def play():
    return testing.Play("post").run(0.1)


def solve(via=(), keys=(), player=None, coins=0, run=True, progress=print, **arguments):
    testing.solve(via=via, keys=keys, player=player, coins=coins, run=run, progress=progress, **arguments)


# Each call, with arguments that work.
CALLS = {
    "Play": (lambda: testing.Play, {"scenario": "post"}),
    "run": (lambda: play().run, {"seconds": 0}),
    "until": (lambda: play().until, {"kind": "caught", "within": 0.1}),
    "happened": (lambda: play().happened, {"kind": "caught"}),
    "orders": (lambda: play().orders, {"guard": "sentry"}),
    "assert_orders": (lambda: play().assert_orders, {"guard": "sentry"}),
    "assert_never": (lambda: play().assert_never, {"kind": "blocked", "guard": "sentry"}),
    "tick_alone": (lambda: testing.tick_alone, {"tree": "unconscious", "ticks": 1}),
    "report": (lambda: testing.TreeCoverage().report, {}),
    "percent": (lambda: testing.TreeCoverage().percent, {}),
    "never_loaded": (lambda: testing.TreeCoverage().never_loaded, {"paths": []}),
    "sweep": (lambda: testing.sweep, {"scenario": "post", "runs": 1, "seconds": 0.1, "jobs": 1}),
    "solve": (lambda: solve, {"scenario_or_world": "post", "start": (1, 1), "goal": (2, 1), "seconds": 0.1}),
    "write_snapshot_test": (lambda: testing.write_snapshot_test, {"scenario": "level.toml"}),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_bad_argument_raises_input_error(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("btstealth.testing.sweeps.runs.QUIET_SECONDS", 0.1)
    (tmp_path / "level.toml").write_text('grid = "..."\nseconds = 0.1\nguards = [{ at = [1, 0] }]')
    make, good = CALLS[call]
    function, escaped = make(), []
    names = [it.name for it in inspect.signature(function).parameters.values() if it.kind != it.VAR_KEYWORD]
    for name in {*names, *good} - {"names"}:
        # Text would be taken for an address to connect to.
        for value in (it for it in BAD if not (name == "scheduler" and isinstance(it, str))):
            try:
                with contextlib.suppress(InputError, NodeError):
                    function(**good | {name: value})
            except AssertionError as error:
                assert "active node" in str(error), (name, value)
            except Exception as error:
                escaped.append(f"{name}={value!r}: {error!r}")
    assert not escaped, "\n".join(escaped)
