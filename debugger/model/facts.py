"""A guard's memory and blackboards, as tables."""

from typing import Any, NamedTuple

from btstealth.actors.factions import INTRUDERS
from btstealth.geometry import compass
from btstealth.perception.alarms import AlertLevel, level_at
from btstealth.storage.frames import Frame, GuardFrame, IntruderFrame

from .wording import show


class BlackboardTable(NamedTuple):
    title: str
    # How a `blackboard` input names it.
    owner: dict[str, str]
    values: dict[str, Any]


def boards_of(frame: Frame, name: str) -> list[BlackboardTable]:
    guard = frame.guards.get(name)
    if guard is None or (detail := guard.detail) is None:
        return []
    trees = [*(("Order", order) for order in reversed(detail.orders)), ("Brain", detail.brain)]
    return [
        *(
            BlackboardTable(f"{role} {it.name}", {"name": name, "tree": it.name}, it.blackboard)
            for role, it in trees
        ),
        BlackboardTable(f"Guard {name}", {"name": name}, detail.blackboard),
        BlackboardTable(f"Squad {guard.squad}", {"squad": guard.squad}, frame.squads.get(guard.squad, {})),
    ]


def memory_of(frame: Frame, name: str) -> dict[str, dict[str, str]]:
    """A table for each target, then one for the rest. Times are absolute, so that only news is a change."""
    guard = frame.guards.get(name)
    if guard is None or guard.detail is None:
        return {}
    tables = {f"Target {it}": _target(guard, it) for it in dict.fromkeys([*guard.memory, *guard.awareness])}
    own = {
        "position": show(guard.pos),
        "facing": _angle(guard.facing),
        "sees": ", ".join(guard.sees) or "nobody",
        "alert level": alert_level(guard, frame.time),
        "faction": guard.faction
        if guard.squad == guard.faction
        else f"{guard.faction}, in the squad {guard.squad}",
    }
    if clue := guard.clue:
        own["last clue"] = (
            f"{'a noise' if clue.is_noise else 'a glimpse'} at {show(clue.pos)}, {clue.time:.2f} s"
        )
    if guard.alarm_until > frame.time:
        own["alarm until"] = f"{guard.alarm_until:.1f} s"
    if guard.wary_until > frame.time:
        own["wary until"] = f"{guard.wary_until:.1f} s"
    if guard.detail.locked_doors:
        own["locked doors"] = ", ".join(map(show, guard.detail.locked_doors))
    tables |= {"Itself": own | _listed(guard.state), "The world": _listed(frame.state)}
    return {title: facts for title, facts in tables.items() if facts}


def alert_level(guard: GuardFrame, now: float) -> AlertLevel:
    return level_at(now, guard.alarm_until, guard.wary_until)


def traits(intruder: IntruderFrame) -> list[str]:
    """Whatever makes it harder to notice, or beyond noticing."""
    known = {
        "caught": intruder.caught,
        f"as {intruder.faction}": intruder.faction != INTRUDERS,
        "crouched": intruder.crouched,
        f"{intruder.visibility:.0%} visible": intruder.visibility != 1,
    }
    return [trait for trait, holds in known.items() if holds] + [
        f"{key} {it}" for key, it in _listed(intruder.state).items()
    ]


def _listed(state: dict[str, Any]) -> dict[str, str]:
    """Whatever else the systems show."""
    return {
        key.replace("_", " "): show(value)
        for key, value in state.items()
        if value not in (None, [], {}, (), "")
    }


def _target(guard: GuardFrame, target: str) -> dict[str, str]:
    facts = {"awareness": f"{guard.awareness.get(target, 0):.0%}"}
    if (seen := guard.memory.get(target)) is None:
        return facts
    state = (
        "caught"
        if seen.caught
        else "in sight"
        if target in guard.sees
        else "lost"
        if seen.lost
        else "just hidden"
    )
    facts = {"state": state + (", as told by another guard" if seen.hops else ""), **facts}
    facts |= {"last seen": f"{show(seen.pos)} at {seen.time:.2f} s"}
    facts |= {"dressed as": seen.disguise} if seen.disguise else {}
    facts |= {"heading": f"{_angle(seen.heading)}, {show(seen.speed)} tiles a second"}
    return facts | (
        {} if seen.unreachable_at is None else {"out of reach": f"at {seen.unreachable_at:.2f} s"}
    )


def _angle(degrees: float) -> str:
    return f"{round(degrees) % 360}° {compass(degrees)}"
