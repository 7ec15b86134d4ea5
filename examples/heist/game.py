"""The rules. The world holds the guards, doors, lamps and alarms, and `Progress` holds everything else."""

import math
from functools import partial
from typing import Literal

from msgspec import Struct, structs
from pygame import Vector2

import btstealth

from .physics import landing, skirt, slide
from .props import MAP, Point, Prop, props

THIEF, KEY, DIAMOND = "thief", "vault key", "diamond"
# The factions that the thief can be taken for.
UNDISGUISED, STAFF = "intruders", "staff"
REINFORCEMENTS = "Gale", "Holt"
# Reinforcements have far to come, so they keep up a hunt for longer.
LONG_SEARCH = 50
WALK_SPEED, RUN_SPEED, RADIUS = 2.7, 4.8, 0.3
THROW_RANGE, FLIGHT_SECONDS = 6.0, 0.45
BELL, BELL_NOISE, COIN_NOISE = "the alarm bell", 26.0, 7.0
PICKING_RANGE = 0.7
HUNTS = "chase", "hunt", "sound_alarm", "follow_scent"
# The thief stops this far from a guard, which is just too far to be felt.
ELBOW_ROOM = 1.05


class Coin(Struct):
    start: Point
    end: Point
    thrown: float


class Progress(Struct):
    facing: float = 270
    coins: int = 5
    flying: list[Coin] = []
    taken: list[str] = []
    alarms: int = 0
    knock_outs: int = 0


class Game:
    def __init__(self, world: btstealth.World, progress: Progress) -> None:
        self.world, self.level, self.progress = world, world.level, progress
        self.thief = world.intruders[THIEF]
        self.moving = False
        world.on(btstealth.events.OrderPushed, self._count_alarm)
        world.on(btstealth.events.Heard, self._answer_bell)
        world.on(btstealth.events.AlarmRaised, self._reinforce)

    @classmethod
    def new(cls) -> "Game":
        return cls(btstealth.load(MAP), Progress())

    @property
    def outcome(self) -> Literal["won", "caught"] | None:
        if self.thief.caught:
            return "caught"
        at_van = (
            props("Getaway")[0].box.inflate(30, 30).collidepoint(self.level.to_pixels(self.thief.position))
        )
        return "won" if at_van and DIAMOND in self.progress.taken else None

    @property
    def loot(self) -> list[Prop]:
        return [each for each in props("Loot") if each.name not in self.progress.taken]

    @property
    def goal(self) -> Prop:
        """What to head for next."""
        if DIAMOND in self.progress.taken:
            return props("Getaway")[0]
        wanted = DIAMOND if KEY in self.progress.taken else KEY
        return next(each for each in self.loot if each.name == wanted)

    @property
    def awake(self) -> list[btstealth.Guard]:
        return [guard for guard in self.world.guards.values() if not guard.knocked_out]

    @property
    def disguised(self) -> bool:
        return self.thief.faction == STAFF

    @property
    def disguises(self) -> list[Prop]:
        """Those still to be had. None would hide the diamond."""
        return [] if self.disguised or DIAMOND in self.progress.taken else props("Disguises")

    @property
    def trespassing(self) -> bool:
        return any(btstealth.tile_at(self.thief.position) in zone.tiles for zone in self.world.zones.values())

    @property
    def seen(self) -> bool:
        return any(THIEF in guard.sees for guard in self.world.guards.values())

    @property
    def hunted(self) -> bool:
        return any(guard.orders.top.name in HUNTS for guard in self.awake)

    @property
    def hidden(self) -> bool:
        x, y = btstealth.tile_at(self.thief.position)
        return self.level.tiles[y, x] in (btstealth.Tile.HIDING, btstealth.Tile.FOLIAGE) and not self.seen

    def update(self, dt: float, heading: Vector2, run: bool = False) -> None:
        self.moving = heading.length() > 0
        if self.moving:
            self._move(heading.normalize(), (RUN_SPEED if run else WALK_SPEED) * dt)
        self._pick_up()
        self._land_coins()
        self.world.update(dt)

    def aim(self, throw: Vector2 | None = None) -> Point:
        """Where a coin would land, thrown by this much or else straight ahead."""
        if throw is None:
            throw = Vector2(THROW_RANGE, 0).rotate(self.progress.facing)
        return landing(self.level, self.thief.position, throw / max(1, throw.length() / THROW_RANGE))

    def throw(self, throw: Vector2 | None = None) -> None:
        if self.progress.coins:
            self.progress.coins -= 1
            self.progress.flying.append(Coin(self.thief.position, self.aim(throw), self.world.time))

    def _move(self, heading: Vector2, distance: float) -> None:
        self.progress.facing = heading.as_polar()[1]
        x, y = self.thief.position + heading * (RADIUS + 0.1)
        door = btstealth.tile_at((x, y))
        state = self.level.doors.get(door)
        if state == btstealth.Door.SHUT or (state == btstealth.Door.LOCKED and KEY in self.progress.taken):
            self.world.open(door)
        start, step = self.thief.position, heading * distance
        for guard in self.awake:
            if not guard.profile.fixed:
                step = skirt(start, step, guard.position, ELBOW_ROOM)
        # Running needs no code of ours: the world makes footsteps from how fast the thief moves.
        self.thief.position = slide(self.level, start, step, RADIUS)

    def _pick_up(self) -> None:
        for loot in self.loot:
            if math.dist(loot.at, self.thief.position) < PICKING_RANGE:
                self.progress.taken.append(loot.name)
                if loot.name == DIAMOND:
                    self.world.noise(loot.at, BELL_NOISE, BELL)
                    self.thief.faction = UNDISGUISED

    def _land_coins(self) -> None:
        flying = self.progress.flying
        while flying and self.world.time >= flying[0].thrown + FLIGHT_SECONDS:
            self.world.noise(flying.pop(0).end, COIN_NOISE, "a coin")

    def _answer_bell(self, event: btstealth.events.Heard) -> None:
        if event.what == BELL and event.guard:
            self.world.guards[event.guard].orders.push("search", at=event.at)

    def _reinforce(self, _: btstealth.events.AlarmRaised) -> None:
        """The first alarm brings more guards, by the steps that are farthest from the thief."""
        if REINFORCEMENTS[0] in self.world.guards:
            return
        x, y = max(
            (steps.at for steps in props("Reinforcements")), key=partial(math.dist, self.thief.position)
        )
        like_alder = structs.asdict(self.world.guards["Alder"].profile)
        for place, name in enumerate(REINFORCEMENTS):
            # The world tells a newcomer of the hunt, so they need no orders.
            post = {"name": name, "at": (x + place, y), "facing": 90 if y < self.level.height / 2 else 270}
            self.world.add_guard(**like_alder | post | {"order": None, "search_time": LONG_SEARCH})

    def _count_alarm(self, event: btstealth.events.OrderPushed) -> None:
        self.progress.alarms += event.order in ("chase", "sound_alarm", "keep_in_sight")
