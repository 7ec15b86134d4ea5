"""What squad-mates share and tell each other, and when they are in contact to do so."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from btstealth.actors.bodies import GUARD, Bodies, Table, is_up
from btstealth.geometry import length
from btstealth.level import TALL, Barriers, Level, kernel, line_clear
from btstealth.perception.alarms import ALARM_SECONDS, ALERT_LEVELS, AlarmPanels, AlertLevel
from btstealth.perception.hearing import Hearing, SquadCall
from btstealth.perception.memory import Memory
from btstealth.perception.perceiver import WARY_SECONDS, Perceiver
from btstealth.perception.sighting import Sighting
from btstealth.state import Document, Saved, Stateful, capture_board, restore_board
from btstealth.tree import Blackboard

# How many times a sighting is passed on after its witness has called it out.
RELAYS = 1
# A hunter works with this many of its nearest mates, however large the squad.
MOST_MATES = 4
# Of several who have a target in sight, one at a time gives its position by radio, this many seconds apart.
RADIO_GAP = 0.9


@kernel
def in_contact(bodies: Table, row: int, barriers: Barriers, hunting: bool) -> list[tuple[float, int]]:
    """The distance and row of each (`hunting`) guard within a shout, which walls halve, or a radio call."""
    me, found = bodies[row], []
    for other_row in range(len(bodies)):
        other = bodies[other_row]
        if other.kind != GUARD or not is_up(other) or (hunting and not other.hunting) or other_row == row:
            continue
        distance, carries = length(other.x - me.x, other.y - me.y), min(me.shout_range, other.shout_range)
        in_earshot = distance <= carries / 2 or (
            distance <= carries and line_clear(barriers, TALL, me.x, me.y, other.x, other.y)
        )
        if in_earshot or (me.radio and other.radio):
            found.append((distance, other_row))
    return found


def heed_alarm(memory: Memory, call: SquadCall) -> None:
    """News of an arrest ends an alarm."""
    told = call.sighting
    if told.caught:
        memory.alarm_until = 0.0
    elif call.is_alarm:
        memory.alarm_until = max(memory.alarm_until, told.time + ALARM_SECONDS)
        memory.wary_until = max(memory.wary_until, told.time + WARY_SECONDS)


def _retold(sighting: Sighting, watched: bool = False) -> Sighting:
    hops = min(sighting.hops + 1, RELAYS + 1)
    return replace(sighting, hops=hops, lost=True, unreachable_at=None, delay=0.0, watched=watched)


class Squads(Stateful):
    panels: Saved[AlarmPanels]
    last_calls: Saved[dict[str, SquadCall]]
    # When a target's position was last on a squad's radio, by squad and target.
    _on_air: Saved[dict[tuple[str, str], float]]

    def __init__(
        self, level: Level, bodies: Bodies, hearing: Hearing, perceivers: Mapping[int, Perceiver]
    ) -> None:
        self._level, self._bodies, self._hearing, self._perceivers = level, bodies, hearing, perceivers
        self.panels, self.last_calls, self._on_air = AlarmPanels(), {}, {}
        self.boards: dict[str, Blackboard] = {}

    def board(self, squad: str) -> Blackboard:
        return self.boards.setdefault(squad, Blackboard())

    def mates_in_contact(self, me: Perceiver, hunting: str | None = None) -> list[Perceiver]:
        """The nearest squad-mates in contact; or the nearest of those who are hunting this target."""
        mates = []
        for _, row in sorted(
            in_contact(self._bodies.table, me.actor.row, self._level.barriers, bool(hunting))
        ):
            mate = self._perceivers[row]
            belief = mate.memory.belief
            if mate.squad == me.squad and (not hunting or (belief is not None and belief.target == hunting)):
                mates.append(mate)
                if len(mates) == MOST_MATES:
                    break
        return mates

    def call_out(self, me: Perceiver, target: str, louder: float = 1) -> bool:
        """Pass on a target's last sighting, with its original time. False if there is none to pass."""
        sighting = me.memory.targets.get(target)
        if sighting is None or sighting.hops > RELAYS:
            return False
        told = _retold(sighting, watched=target in me.sees)
        if me.actor.body.fixed:
            self.broadcast(me.actor.name, me.squad, target, told)
            return True
        # Where there are alarm panels, a shout passes an alarm on but does not raise one.
        is_alarm = told.time < me.memory.alarm_until or not self.panels.of_squad(me.squad)
        call = self.last_calls[me.squad] = SquadCall(me.actor.name, me.squad, target, told, is_alarm)
        heed_alarm(me.memory, call)
        by_radio = me.profile.radio and not sighting.hops and self._takes_the_air(me.squad, target, told)
        radios = self._radios(me.squad) if by_radio else []
        self._hearing.call_out(me.actor.where, me.profile.shout_range * louder, call, radios)
        return True

    def tell(self, me: Perceiver, who: str, target: str) -> bool:
        sighting, row = me.memory.targets.get(target), self._bodies.named[who].row
        if sighting is None or row not in self._perceivers:
            return False
        self._hearing.send(SquadCall(me.actor.name, None, target, _retold(sighting)), [row])
        return True

    def broadcast(self, caller: str, squad: str | None, target: str, sighting: Sighting) -> None:
        """Raise the alarm, and tell a whole squad however far away; with None, every squad."""
        call = SquadCall(
            caller, None, target, replace(_retold(sighting, sighting.watched), hops=1), is_alarm=True
        )
        wanted = self._bodies.named.get(target)
        told = [
            it
            for it in self._perceivers.values()
            if squad in (None, it.squad) and (wanted is None or it.actor.true_faction != wanted.true_faction)
        ]
        for listener in told:
            self.last_calls[listener.squad] = call
            if is_up(listener.actor.body):
                heed_alarm(listener.memory, call)
                listener.wake()
        if squad is not None:
            self.last_calls[squad] = call
        self._hearing.send(call, sorted(it.actor.row for it in told))

    def brief(self, newcomer: Perceiver, now: float) -> None:
        """Tell a guard who has just been added of any hunt in progress."""
        call = self.last_calls.get(newcomer.squad)
        if call is not None and now - call.sighting.time < ALARM_SECONDS and not call.sighting.caught:
            self._hearing.send(call, [newcomer.actor.row])

    def alert_level(self, squad: str | None, now: float) -> AlertLevel:
        """The highest that any member who is up knows of."""
        members = (
            it for it in self._perceivers.values() if squad in (None, it.squad) and is_up(it.actor.body)
        )
        return max({it.memory.alert_level(now) for it in members}, key=ALERT_LEVELS.index, default="calm")

    def capture(self) -> Document:
        boards = {name: capture_board(board, f"squad {name!r}") for name, board in self.boards.items()}
        return super().capture() | {"boards": boards}

    def restore(self, state: Document) -> None:
        super().restore(state)
        for name, board in state["boards"].items():
            self.board(name).update(restore_board(board))

    def _takes_the_air(self, squad: str, target: str, told: Sighting) -> bool:
        """A loss or an arrest always goes out."""
        if not told.watched:
            return True
        self._on_air = {key: time for key, time in self._on_air.items() if told.time - time < RADIO_GAP}
        is_free = (squad, target) not in self._on_air
        self._on_air.setdefault((squad, target), told.time)
        return is_free

    def _radios(self, squad: str) -> list[int]:
        rows = np.flatnonzero(self._bodies.table["radio"]).tolist()
        return [row for row in rows if self._perceivers[row].squad == squad]
