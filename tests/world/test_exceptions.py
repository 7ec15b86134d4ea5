"""An exception in the game's code, wherever that is called from, loses nothing."""

import functools
import itertools

import pytest
from playing import patrol, world_of

import btstealth
from btstealth import RUNNING, SUCCESS, Leaf
from btstealth import nodes as n

HALL = "#############\n#.....+.....#\n#.....#.....#\n#############"
SITES = "condition enter step exit suspend resume sense command on on_tick on_change".split()  # noqa: SIM905
TICKS = 120


class GameError(Exception):
    pass


class Game:
    """Uses every hook and callback. The call at `site` raises, the `nth` time that it is made."""

    def __init__(self, site=None, nth=0):
        self.site, self.nth, self.calls, self.events, self.raised = site, nth, dict.fromkeys(SITES, 0), [], 0
        self.trees = self.make_trees()
        self.world = world = world_of(HALL, (1, 1), (11, 2), trees=self.trees, **self.guard())
        world.on(btstealth.Event, lambda event: self.call("on"))
        world.on(btstealth.Event, self.events.append)
        world.on_tick(lambda: self.call("on_tick"))
        world.level.on_change = lambda change: self.call("on_change")

    def guard(self):
        return {"brain": "wary", "senses": ["hunch"], "order": patrol((8, 1), (1, 1))}

    def call(self, site):
        self.calls[site] += 1
        if (site, self.calls[site]) == (self.site, self.nth):
            raise GameError

    def make_trees(self):
        call = self.call

        class Job(Leaf):
            def enter(self, guard):
                call("enter")

            def step(self, guard):
                call("step")
                return SUCCESS if round(guard.now * 30) % 40 == 0 else RUNNING

            def exit(self, guard, status):
                call("exit")

            def suspend(self, guard):
                call("suspend")

            def resume(self, guard):
                call("resume")

        @btstealth.condition
        def is_bored(guard):
            return bool(call("condition"))

        @btstealth.sense
        def hunch(guard):
            call("sense")

        class Bang(btstealth.Command):
            def perform(self, world):
                world.noise((3, 2), 5)
                call("command")

        job = btstealth.define_tree("job", Job(), priority=5)
        return [Job, is_bored, hunch, Bang, job, btstealth.define_tree("wary", n.invert(is_bored()))]

    def attempt(self, call, *arguments, **keywords):
        try:
            return call(*arguments, **keywords)
        except (GameError, btstealth.NodeError):
            self.raised += 1

    def play(self):
        """Returns the events that `update` returned."""
        world, returned = self.world, []
        orders = world.guards["hall"].orders
        script = {
            1: lambda: orders.push("job"),
            2: lambda: orders.push("investigate", at=(2, 2), expires_in=0.2),
            6: lambda: orders.push("return"),
            7: orders.pop,
            8: orders.pop,
            9: lambda: orders.push("job"),
            10: lambda: world.apply({"kind": "bang"}),
            15: lambda: world.lock((6, 1)),
            16: lambda: world.level.set_door((6, 1), btstealth.Door.SHUT),
            34: lambda: orders.push("job"),
            35: lambda: world.knock_out("hall"),
            36: lambda: world.revive("hall"),
            37: lambda: world.add_guard("temp", (2, 2), order={"type": "job"}),
            38: lambda: world.remove("temp"),
        }
        for frame in range(TICKS // 3):
            self.attempt(script.get(frame, list))
            returned += self.attempt(world.update, 3 / 30) or []
        return returned + world.step(0)


@functools.cache
def first_and_last_calls():
    game = Game()
    game.play()
    assert all(game.calls.values())
    return [
        (site, nth)
        for site, count in game.calls.items()
        for nth in sorted(range(1, count + 1) if count < 4 else {1, count})
    ]


@pytest.mark.parametrize("site", SITES)
def test_an_exception_leaves_a_world_that_runs_saves_and_records(site, tmp_path):
    for nth in (nth for each, nth in first_and_last_calls() if each == site):
        game = Game(site, nth)
        world = game.world
        with world.record(tmp_path / "run.rec"):
            returned = game.play()
        assert (game.raised, world.tick) == (1, TICKS), nth
        assert (
            returned
            == game.events
            == [event for _, event in btstealth.Recording(tmp_path / "run.rec").events()]
        )
        btstealth.Recording(tmp_path / "run.rec", game.trees).verify()
        assert btstealth.restore(world.to_bytes(), game.trees).step(90) == world.step(90)
        assert len({(world.step(20), world.guards["hall"].tile)[1] for _ in range(8)}) > 1


def test_a_node_that_always_raises_holds_up_nobody_else():
    @btstealth.condition
    def is_broken(guard):
        raise GameError

    world = world_of(HALL, (1, 2), trees=[is_broken, btstealth.define_tree("b", is_broken())], brain="b")
    other = world.add_guard("other", (1, 1), order=patrol((10, 1)))
    for _ in range(20):
        with pytest.raises(btstealth.NodeError):
            world.update(0.25)
    assert (world.tick, other.tile) == (150, (10, 1))


def test_a_node_may_add_and_remove_guards(tmp_path):
    names = itertools.count()

    @btstealth.action
    def relieve(guard):
        world.add_guard(f"relief{next(names)}", (3, 2))
        world.remove(guard.name)
        return RUNNING

    world = world_of(HALL, (1, 1), trees=[relieve, btstealth.define_tree("b", relieve())], brain="b")
    with world.record(tmp_path / "run.rec"):
        world.step(5)
    assert list(world.guards) == ["relief0"]
    assert list(btstealth.Recording(tmp_path / "run.rec", [relieve]).world_at(5).guards) == ["relief0"]


@pytest.mark.parametrize("method", ["step", "to_bytes", "fork", "reload"])
def test_a_node_that_steps_or_saves_its_world_is_told_what_to_do_instead(method):
    @btstealth.action
    def meddle(guard):
        return getattr(world, method)()

    world = world_of(
        HALL, (1, 1), trees=[btstealth.define_tree("meddle", meddle())], order={"type": "meddle"}
    )
    with pytest.raises(btstealth.NodeError, match=r"cannot be .* inside a node.*world\.on_tick"):
        world.step()
    assert world.fork().tick == 1
