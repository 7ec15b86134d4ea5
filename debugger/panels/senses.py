"""The Senses tab: whom the guard sees and what it has heard, and why not the rest."""

import math
from collections.abc import Iterator
from functools import partial

from btstealth.geometry import label
from btstealth.perception.hearing import Sound

from ..kit import theme
from ..kit.box import Box
from ..kit.ui import Ui
from ..model.hearing import explain_hearing
from ..model.moment import Moment
from ..model.wording import grounds
from ..state import DebuggerState
from .parts import bullet

_MOST_LISTED = 8


def draw_senses(ui: Ui, state: DebuggerState, box: Box) -> float:
    session, moment, y = state.session, state.session.moment, box.y
    assert moment.guard
    here, name = moment.guard.pos, moment.name
    sounds = sorted(moment.sounds, key=lambda it: it[0])[:_MOST_LISTED]
    if not sounds:
        y += ui.paragraph("No sound has just been made.", box, theme.FAINT) + 1
    elif not moment.world:
        y += ui.paragraph("What it heard is known only by simulating again.", box, theme.FAINT) + 1
    for age, sound in sounds if moment.world else ():
        words, look, tick = _heard(state, age, sound)
        y += bullet(
            ui,
            f"sound/{age:.2f}/{label(sound.at)}",
            box._replace(y=y),
            look,
            words,
            partial(session.seek, tick),
        )
    for is_sensed, words in _stimuli(moment):
        y += bullet(
            ui, "", box._replace(y=y), theme.STATUSES["success" if is_sensed else "failure"], words, None
        )
    y += 6
    targets = sorted(moment.frame.intruders, key=lambda it: math.dist(moment.frame.intruders[it].pos, here))
    for target in list(dict.fromkeys([*moment.guard.views, *targets]))[:_MOST_LISTED]:
        verdict = moment.sight.of_target(name, target)
        verb = (
            "Sees"
            if target in moment.guard.sees
            else "Has not yet recognised"
            if verdict.seen
            else "Does not see"
        )
        look = theme.STATUSES["success" if verdict.seen else "failure"]
        y += bullet(
            ui, f"target/{target}", box._replace(y=y), look, f"{verb} {target}: {grounds(verdict)}.", None
        )
    return y - box.y


def _stimuli(moment: Moment) -> Iterator[tuple[bool, str]]:
    """Each that it perceives; and of every other kind, why not the nearest."""
    guard = moment.guard
    assert guard
    for sensed in guard.sensed:
        yield (
            True,
            f"Senses {sensed.what or sensed.kind} at {label(sensed.at)}, at {sensed.strength:.0%} strength.",
        )
    by_gap = sorted(moment.frame.stimuli, key=lambda it: it.radius - math.dist(it.at, guard.eye.pos))
    for kind, it in {
        it.kind: it for it in by_gap if all(it.kind != got.kind for got in guard.sensed)
    }.items():
        distance = math.dist(it.at, guard.eye.pos)
        if moment.world and kind not in moment.world.guards[moment.name].profile.senses:
            cause = "it has no such sense"
        elif guard.down:
            cause = "it is out of action"
        elif distance > it.radius:
            cause = f"{distance:.1f} tiles away, and it spreads {it.radius:g}"
        else:
            cause = f"it has not got there by {it.travels}"
        yield False, f"Does not sense {kind} at {label(it.at)}: {cause}."


def _heard(state: DebuggerState, age: float, sound: Sound) -> tuple[str, tuple[str, theme.Colour], int]:
    """In words, as a mark, and the tick that shows it best."""
    session, what = state.session, f"{sound.what} at {label(sound.at)}"
    made = session.tick - round(age * session.tick_rate)
    if not age and sound not in session.moment.frame.sounds:
        return f"Step on to learn whether it hears {what}.", theme.STATUSES["pending"], made + 1
    verdict = explain_hearing(session.run, session.moment.name, made, sound)
    words = f"{'Heard' if verdict.heard else 'Did not hear'} {what}, {age:.2f} s ago: {verdict.cause}."
    return words, theme.STATUSES["success" if verdict.heard else "failure"], verdict.tick
