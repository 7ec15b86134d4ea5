"""Whether a guard heard a sound, and if not, why."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

from btstealth.guard.guard import Guard
from btstealth.perception.hearing import Audible, Noise, Sound
from btstealth.world.world import World

from .run import Run


class HearingVerdict(NamedTuple):
    """`tick` is when the sound reached the guard, or else when it was made."""

    heard: bool
    cause: str
    tick: int


def explain_hearing(run: Run, name: str, made: int, sound: Sound) -> HearingVerdict:
    """Answers are kept until the run is next changed."""
    return _explain(run, (run.story, len(run.story.edits)), name, made, sound.at, sound.radius, sound.what)


@lru_cache(maxsize=64)
def _explain(run: Run, version: object, name: str, made: int, *fields: Any) -> HearingVerdict:
    """Plays those ticks again and watches the guard's ears. Distances only give the reason."""
    sound = Sound(*fields)
    for tick in range(made, made + math.ceil(2 * run.settings.tick_rate)):
        if run.extend_to(tick) < tick:
            return HearingVerdict(False, "the run ends before it arrives", made)
        world = run.just_after(tick)
        if (guard := world.guards.get(name)) is None or guard.knocked_out:
            return HearingVerdict(False, f"{name} was {'knocked out' if guard else 'not there'}", made)
        if sound.at == (guard.locomotion.body.eye_x, guard.locomotion.body.eye_y) and sound.what == "a shout":
            return HearingVerdict(False, "it was its own", made)
        if (
            tick == made
            and (cause := _out_of_earshot(world, guard, sound))
            and not _is_coming(world, guard, sound)
        ):
            return _taken_in(guard, sound, tick) or HearingVerdict(False, cause, made)
        if verdict := _taken_in(guard, sound, tick):
            return verdict
        if not _is_coming(world, guard, sound):
            break
    rival = guard.perceiver.stimulus("noise", Audible) if guard else None
    cause = f"it was listening to {rival.what} instead" if rival else "it was no news"
    return HearingVerdict(False, f"within earshot, but {cause}", made)


def _is(noise: Noise, sound: Sound) -> bool:
    return noise.what == sound.what and math.dist(noise.at, sound.at) < 0.01


def _is_coming(world: World, guard: Guard, sound: Sound) -> bool:
    noises = world.simulation.perception.hearing.noises
    return any(_is(it, sound) and guard.locomotion.row in dict(it.hearers) for it in noises)


def _taken_in(guard: Guard, sound: Sound, tick: int) -> HearingVerdict | None:
    for heard in guard.perceiver.stimuli.values():
        if isinstance(heard, Audible) and _is(noise := heard.noise, sound):
            clue, loudness = guard.memory.clue, f"at {heard.strength:.0%} loudness"
            if noise.report:
                is_noted = (
                    known := guard.memory.get(noise.report.target)
                ) and known.time == noise.report.sighting.time
            else:
                is_noted = clue is not None and (clue.pos, clue.time) == (noise.at, guard.now)
            if not is_noted:
                cause = f"it arrived {loudness}, but the brain {guard.profile.brain} took no note of it"
                return HearingVerdict(False, cause, tick)
            is_left = noise.taken_by not in (None, guard.name)
            return HearingVerdict(True, loudness + f", and left it to {noise.taken_by}" * is_left, tick)
    return None


def _out_of_earshot(world: World, guard: Guard, sound: Sound) -> str | None:
    body = guard.locomotion.body
    ears, carries = (body.eye_x, body.eye_y), sound.radius * body.hearing
    if not body.hearing:
        return "it is deaf"
    if (straight := math.dist(ears, sound.at)) > carries + 1:
        return f"{straight:.1f} tiles away, and it hears that within {carries:.3g}"
    (gone,) = world.simulation.perception.hearing.distances(sound.at, 2 * carries + 16, [ears])
    if gone <= carries:
        return None
    as_far = f"as far as {gone:.1f}" if math.isfinite(gone) else "much farther"
    muffled = f", but what is in the way makes it {as_far}" if gone > 1.1 * straight + 1 else ""
    return f"{straight if muffled else gone:.1f} tiles away{muffled}, and it hears that within {carries:.3g}"
