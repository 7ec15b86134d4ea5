"""The commands that are addressed to a world as a whole, and the reading of any command from plain data.

Those for one character are beside its class.
"""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from btstealth.actors.bodies import GUARD
from btstealth.actors.factions import Zone
from btstealth.commands import CharacterCommand, Command
from btstealth.errors import Fault, InputError, did_you_mean, nobody_called
from btstealth.events import AlarmRaised, event_from_dict, event_types
from btstealth.geometry import label
from btstealth.guard.guard import Guard
from btstealth.guard.spec import GuardSpec
from btstealth.level import Door, Level, Position, tile_at
from btstealth.movement.grid import centre_of
from btstealth.movement.script import IntruderSpec
from btstealth.perception.alarms import AlarmPanel
from btstealth.perception.emitters import StimulusSpec
from btstealth.perception.evidence import OPEN_DOOR, Evidence
from btstealth.perception.lamps import LAMP_RADIUS, Lamp
from btstealth.perception.sighting import Sighting
from btstealth.perception.smoke import Cloud
from btstealth.tree import Library
from btstealth.validation import (
    Amount,
    Anywhere,
    Name,
    Spot,
    Text,
    convert,
    descendants,
    expect,
    faults_in,
    raise_any,
)
from btstealth.world import checks
from btstealth.world.intruder import Intruder
from btstealth.world.schedule import DOOR_ACTIONS, ScheduledEvent
from btstealth.world.simulation import Simulation

MAX_GUARDS = 20_000


class WorldCommand(Command):
    subject = "simulation"


class AddCharacter(WorldCommand):
    name: Name
    at: Anywhere
    fields: dict[str, Any] = {}

    @property
    def table(self) -> dict[str, Any]:
        return {"name": self.name, "at": self.at} | self.fields

    def _name_faults(self, world: Simulation) -> Iterator[Fault]:
        if self.name in world.bodies.named:
            yield checks.name_used_twice(self.name)


class AddGuard(AddCharacter):
    def perform(self, world: Simulation) -> Guard:
        spec = convert({"difficulty": world.settings.difficulty} | self.table, GuardSpec)
        if grid := None if spec.fixed else world.crowd.grid:
            spec = msgspec.structs.replace(spec, at=centre_of(spec.at), facing=grid.facing(spec.facing))
        faults = [*self._name_faults(world), *checks.guard_faults(world.level, world.library, spec)]
        if len(world.guards) >= MAX_GUARDS:
            faults.append(Fault(f"a world holds at most {MAX_GUARDS:,} guards"))
        if not spec.fixed and (other := world.bodies.overlapping(spec.at, spec.radius, GUARD)):
            faults.append(Fault(f"{other.name} is already standing at {spec.at}", place="at"))
        raise_any(faults)
        at = checks.standing_place(world.level, spec)
        if grid and at != spec.at:
            raise InputError(Fault(f"there is no room at the centre of {tile_at(spec.at)}", place="at"))
        spec = msgspec.structs.replace(spec, at=at)
        order, args = spec.standing_order()
        args, board = world.library.tree(order).check_args(args), copy.deepcopy(spec.blackboard)
        # As checked, since what the game passed may be of a class that a recording cannot hold.
        self.fields = msgspec.to_builtins(checked := msgspec.structs.replace(spec, order=None, blackboard={}))
        del self.fields["name"], self.fields["at"]
        self.fields |= {"difficulty": spec.difficulty} if spec.difficulty != world.settings.difficulty else {}
        self.fields |= {"order": {"type": order, **args}} | ({"blackboard": spec.blackboard} if board else {})
        guard = world.enrol_guard(self.name, checked)
        guard.blackboard.update(board)
        guard.orders.give(order, args, "standing order")
        world.library.compile_ahead(order)
        world.perception.squads.brief(guard.perceiver, world.clock.now)
        return guard

    def check(self, library: Library) -> None:
        raise_any(faults_in(self.table, GuardSpec, "fields"))
        raise_any(convert(self.table, GuardSpec).tree_faults(library))


class AddIntruder(AddCharacter):
    def perform(self, world: Simulation) -> Intruder:
        spec = convert(self.table, IntruderSpec)
        raise_any(self._name_faults(world))
        self.fields = {key: it for key, it in msgspec.to_builtins(spec).items() if key not in ("name", "at")}
        return world.enrol_intruder(self.name, spec)

    def check(self, library: Library) -> None:
        raise_any(faults_in(self.table, IntruderSpec, "fields"))


class Remove(CharacterCommand):
    subject = "simulation"

    def perform(self, world: Simulation) -> None:
        if self.name not in world.guards and self.name not in world.intruders:
            raise InputError(f"nobody is called {self.name!r}{did_you_mean(self.name, world.bodies.named)}")
        world.perception.scene.discard(lambda it: it.victim == self.name)
        world.dismiss(self.name)


class MakeNoise(WorldCommand, tag="noise"):
    at: Spot
    radius: Amount
    what: Text = "a noise"

    def perform(self, world: Simulation) -> None:
        world.perception.hearing.make_noise(self.at, self.radius, self.what)


class AddEvidence(WorldCommand):
    at: Anywhere
    what: Text

    def perform(self, world: Simulation) -> None:
        world.perception.scene.evidence.append(Evidence(self.what, self.at))


class RemoveEvidence(WorldCommand):
    at: Anywhere

    def perform(self, world: Simulation) -> None:
        world.perception.scene.discard(lambda it: tile_at(it.at) == tile_at(self.at) and it.what != OPEN_DOOR)


class AddLamp(WorldCommand):
    at: Spot
    radius: Amount = LAMP_RADIUS
    on: bool = True

    def perform(self, world: Simulation) -> None:
        world.perception.put_lamp(Lamp(self.at, self.radius, self.on))


class SetHostile(WorldCommand):
    between: tuple[Name, Name]
    hostile: bool = True

    def perform(self, world: Simulation) -> None:
        world.factions.set_hostile(*self.between, self.hostile)
        for guard in () if self.hostile else world.guards.values():
            for name in list(guard.memory):
                target = world.bodies.named.get(name)
                if target and {guard.faction, target.true_faction} == set(self.between):
                    guard.memory.forget(name)
                    guard.wake()


class AddZone(WorldCommand):
    zone: Zone

    def perform(self, world: Simulation) -> None:
        raise_any(
            fault for tile in self.zone.tiles for fault in checks.map_faults(world.level, tile, "tiles")
        )
        world.factions.put_zone(self.zone.name, self.zone)


class RemoveZone(WorldCommand):
    zone: str

    def perform(self, world: Simulation) -> None:
        if self.zone not in world.factions.zones:
            raise InputError(nobody_called(self.zone, "zone", world.factions.zones))
        world.factions.put_zone(self.zone, None)
        world.bodies.table["trespassing"] = False


class AddStimulus(WorldCommand):
    stimulus: StimulusSpec

    def perform(self, world: Simulation) -> None:
        world.perception.emitters.add(self.stimulus)


class RemoveStimulus(WorldCommand):
    of_kind: str
    at: Anywhere

    def perform(self, world: Simulation) -> None:
        world.perception.emitters.discard(self.of_kind, tile_at(self.at))


class AddAlarmPanel(WorldCommand):
    panel: AlarmPanel

    def perform(self, world: Simulation) -> None:
        raise_any(checks.map_faults(world.level, self.panel.at, "at"))
        world.perception.squads.panels.put(self.panel)


class Report(WorldCommand):
    target: str
    at: Spot
    squad: Text | None = None

    def perform(self, world: Simulation) -> None:
        if (actor := world.bodies.named.get(self.target)) is None:
            raise InputError(nobody_called(self.target, "guard or intruder", world.bodies.named))
        raise_any(checks.squad_faults(self.squad, world.perception.squads.boards))
        disguise = actor.faction if actor.faction != actor.true_faction else ""
        sighting = Sighting(self.at, 0.0, world.clock.now, seen_from=self.at, disguise=disguise)
        squads, now = world.perception.squads, world.clock.now
        calmer = [it for it in squads.boards if squads.alert_level(it, now) != "alarm"]
        squads.broadcast("the alarm", self.squad, self.target, sighting)
        # Once for each alarm, as from a camera, though the game may report in every frame.
        if any(squads.alert_level(it, now) == "alarm" for it in calmer):
            reason = f"the game raised the alarm at {label(self.at)}"
            world.events.emit(None, AlarmRaised, reason, at=tile_at(self.at), target=self.target)


class AddSmoke(WorldCommand):
    at: Spot
    radius: Amount = 2.0
    seconds: Amount = 8.0

    def perform(self, world: Simulation) -> None:
        world.smoke_screen.add(Cloud(self.at, self.radius, world.clock.now + self.seconds))


class ChangeLevel(WorldCommand, tag="level"):
    change: dict[str, Any]

    def perform(self, world: Simulation) -> None:
        try:
            world.level.apply(self.change)
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"the change {self.change!r} cannot be made to a level: {error!r}") from None


class EmitEvent(WorldCommand, tag="emit"):
    event: dict[str, Any]

    def perform(self, world: Simulation) -> None:
        try:
            world.events.pending.append(event_from_dict(self.event, event_types(world.library.extensions)))
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{self.event!r} is not an event: {error}") from None


class EditBlackboard(WorldCommand, tag="blackboard"):
    """Set `values` and drop the keys in `unset`: of a squad, of a guard, or of one of that guard's trees."""

    name: str | None = None
    squad: str | None = None
    tree: str | None = None
    values: dict[str, Any] = {}
    unset: list[str] = []

    def __post_init__(self) -> None:
        if (self.name is None) == (self.squad is None) or (self.squad is not None and self.tree is not None):
            raise ValueError("needs either a guard's name, with or without a tree, or a squad")

    def perform(self, world: Simulation) -> None:
        if self.name is not None and self.tree is not None:
            self._edit_tree(world.guard(self.name))
            return
        squads = world.perception.squads
        board = squads.board(self.squad or "") if self.name is None else world.guard(self.name).blackboard
        board.update(self.values)
        for key in self.unset:
            board.pop(key, None)

    def _edit_tree(self, guard: Guard) -> None:
        tree = next((tree for tree in (guard.root.brain, *guard.orders) if tree.name == self.tree), None)
        if tree is None:
            raise InputError(f"{guard.name} is not running a tree called {self.tree!r}")
        if args := {key: value for key, value in self.values.items() if key in tree.tree.params}:
            tree.set_args(tree.args | args)
        for key in [key for key in self.values if key not in args]:
            tree.write(key, self.values[key])


def door_command(level: Level, action: str, door: Position) -> ChangeLevel:
    """For one of `DOOR_ACTIONS`. Unlocking leaves a door shut, and closing leaves it locked."""
    raise_any(checks.door_faults(level, tile := tile_at(door), ""))
    now = level.doors[tile]
    states = Door.LOCKED, min(now, Door.SHUT), Door.OPEN, max(now, Door.SHUT)
    return ChangeLevel({"door": list(tile), "state": int(states[DOOR_ACTIONS.index(action)])})


def lamp_command(world: Simulation, at: Position, on: bool) -> AddLamp:
    if (lamp := world.perception.lamps.by_tile.get(tile_at(at))) is None:
        raise InputError(f"there is no lamp at {tuple(at)}")
    return AddLamp(lamp.at, lamp.radius, on)


def scheduled_command(world: Simulation, event: ScheduledEvent) -> Command | Mapping[str, Any] | None:
    """None if the game has since taken away the door or the guard."""
    if event.noise:
        return MakeNoise(event.noise.at, event.noise.radius)
    if lamp := event.lamp_on or event.lamp_off:
        return lamp_command(world, lamp, on=event.lamp_on is not None)
    if event.knock_out in world.guards:
        return {"kind": "knock_out", "name": event.knock_out}
    for action in DOOR_ACTIONS:
        if (door := getattr(event, action)) in world.level.doors:
            return door_command(world.level, action, door)
    return event.input


def parse(plain: Mapping[str, Any], library: Library) -> Command:
    """The command, built in or one of the game's own in `library`, that plain data stands for."""
    expect(plain, Mapping, "a command is a Command, or a dict with its kind")
    fields = dict(plain)
    kind = fields.pop("kind", None)
    known = BUILT_IN | {_kind_of(it): it for it in library.extensions if _is_command(it)}
    if not isinstance(kind, str) or kind not in known:
        hint = did_you_mean(str(kind), known) or "; pass a command of your own in `trees`"
        raise InputError(f"there is no input of kind {kind!r}{hint}")
    return convert(fields, known[kind])


def _is_command(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Command) and value.perform is not Command.perform


def _kind_of(command: type[Command]) -> str:
    return str(command.__struct_config__.tag)


BUILT_IN = {_kind_of(it): it for it in descendants(Command) if _is_command(it) and it.subject != "world"}
