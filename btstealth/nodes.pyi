# The output of `btstealth nodes --format stub`, which lets editors complete and check `btstealth.nodes`.
# fmt: off
# ruff: noqa
import builtins
from typing import Any, Literal

from .tree import Leaf, Position, Spec

def alert_is(at_least: Literal['calm', 'caution', 'alarm'] = 'alarm', *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the alert that the guard knows of is `at_least` this level. With no world, it is calm."""

def at_dead_end(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail has nowhere left to go."""

def at_fork(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail splits here."""

def at_hiding_place(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard has come within arm's length of a hiding place that is worth opening."""

def aware_of(target: str, at_least: float = 0.3, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether awareness of a target, which runs from 0 to 1 for recognised, has reached a level."""

def call_out(target: str, louder: float = 1, *, name: str | None = None, comment: str = ...) -> Spec:
    """Tell the squad, by shout and radio, where and when a target was last seen. Fails on old news.

    The shout carries `louder` times `shout_range`."""

def can_see(target: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sees and has recognised this target, or anyone if none is named."""

def can_see_spot(at: Position, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a position is in the guard's circle or cone, and not too dark to make out."""

def catch(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Catch a target in sight and within `catch_range`, now or after this tick's step. Fails until then."""

def chance(child: Spec | Leaf, *, probability: float, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child with this `probability`, drawn each time it starts; otherwise fails."""

def check_corridor(seconds: float = 0.3, *, name: str | None = None, comment: str = ...) -> Spec:
    """Look down the side corridor being passed, from its mouth."""

def check_door(seconds: float = 0.3, *, name: str | None = None, comment: str = ...) -> Spec:
    """Open the door being passed and look in from the threshold."""

def choose_target(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Name the nearest target in sight that can be reached.

    It stays with the current order's target, unless that is lost or out of reach, or another is at hand."""

def close_door(at: Position, lock: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Shut a door within arm's length, and with `lock` and the key, lock it. Fails if someone is in it."""

def compare(left: Any, op: Literal['==', '!=', '<', '<=', '>', '>=', 'in'] = '==', right: Any = True, *, name: str | None = None, comment: str = ...) -> Spec:
    """Succeeds if `left` `op` `right` holds. An unset key is null, which is neither less nor greater."""

def cooldown(child: Spec | Leaf, *, seconds: float, after: Literal['any', 'success'] = 'any', name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child, then fails without running it for `seconds` after it finishes or is aborted.

    With `after` set to \"success\", a child that failed or was aborted may run again at once."""

def deal_with_evidence(at: Position, patience: float = 3.0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Close the matter of the evidence that the guard took at a position, or else of all that is there.

    A door is shut, if its doorway clears within `patience`."""

def delay(child: Spec | Leaf, *, seconds: float, name: str | None = None, comment: str = ...) -> Spec:
    """Waits for `seconds`, then runs its child."""

def dismiss_noise(after: int = 5, *, name: str | None = None, comment: str = ...) -> Spec:
    """Count this tick's noise, and succeed if it is to be ignored.

    That is once it has come `after` times from one place, where the guard looked and found nobody, or while
    the guard hunts. Mates farther off then leave it alone too. Put it before `hears_noise`."""

def emit(event: str, data: builtins.dict[str, Any] | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Send the game an `emitted` event, whose `name` is `event`, with `data` as JSON would give it."""

def end_order(outcome: Literal['success', 'failure'] = 'success', reason: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """End the top order, so that the one below carries on. Nothing after it in that order runs."""

def face(angle: float, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn to an angle."""

def fail(*, name: str | None = None, comment: str = ...) -> Spec:
    """Fails at once."""

def find_alarm_panel(into: str, within: float = 20, *, name: str | None = None, comment: str = ...) -> Spec:
    """Claim the nearest alarm panel `within` a walk that is not known to be dead. Writes down where it is.

    Fails if a colleague within shouting range is on the way to one."""

def find_colleague(who: str, into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write down where a colleague is, if in view, or else was last seen. Fails if it never was."""

def find_cover(threat: Position, into: str, within: float = 10, *, name: str | None = None, comment: str = ...) -> Spec:
    """Choose a near place that is out of a threat's sight, and not reached by passing it. Fails if none."""

def find_exit(into: str, seconds_into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Find a choke point that the guard can reach before the target can, and how long to hold it."""

def find_line_of_sight(to: Position, into: str, nearest: float = 0, farthest: float | None = None, within: float = 15, *, name: str | None = None, comment: str = ...) -> Spec:
    """Choose a near place that overlooks a position, from `nearest` to `farthest` (default: `view_range`)."""

def find_way_back(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write down the nearest spot on the post, or on the leg, that the interrupted order was left at."""

def flank(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """While a mate is ahead on a target's heels, run out to one side or take another way round.

    It fails once there is no more need or room for that, so put the direct way after it in a selector."""

def flee(threat: Position, distance: float = 12, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run from a threat, out of its sight if possible, until `distance` away. Fails when cornered."""

def follow(who: str, distance: float = 1.5, run: bool = False, until_near: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Keep within `distance` of a colleague, running to catch up. With `until_near`, succeed when near.

    Out of view, it goes to where the colleague was last seen, and fails if nobody is there."""

def follow_heading(*, name: str | None = None, comment: str = ...) -> Spec:
    """Run on the way the target was going, round bends, as far as the next junction. Fails at a dead end."""

def for_each(child: Spec | Leaf, *, items: builtins.list[Any], as_: str = 'item', mode: Literal['loop', 'ping_pong'] = 'loop', name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child for each of `items`, with the item in the key `as`. Fails when the child fails.

    It moves on to the next item in the same tick. An empty list runs nothing and succeeds. With `ping_pong`,
    it then comes back through the items between the last and the first."""

def force(child: Spec | Leaf, *, result: Literal['success', 'failure'] = 'success', name: str | None = None, comment: str = ...) -> Spec:
    """Gives `result` when its child finishes, however that went."""

def forget(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Drop everything remembered about a target."""

def glimpses(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sees something that it has not yet recognised. Writes down where."""

def go_to_last_seen(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run to the tile where a target was last seen, and pick up its trail from there."""

def go_to_likeliest(*, name: str | None = None, comment: str = ...) -> Spec:
    """Keep making for where the most can be found per second. Fails when nowhere is left, or in reach."""

def has_belief(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard has worked out where its target can be."""

def has_company(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether someone else is on a target's trail: the guard was told of it, or a mate is nearer."""

def has_order(order: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether this order is anywhere on the stack."""

def hears_noise(into: str, at_least: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard hears a noise this tick, at least this loud on a scale to 1. Writes down where."""

def hears_report(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a squad-mate has called out a newer sighting. It is remembered with its original time."""

def hunt_is_on(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a target was seen within `search_time`, scaled by difficulty. Mates run out in turn."""

def idle(*, name: str | None = None, comment: str = ...) -> Spec:
    """Runs for ever, doing nothing."""

def increment(key: str, by: int | float = 1, *, name: str | None = None, comment: str = ...) -> Spec:
    """Adds `by` to the number at `key`, which counts as 0 while it is unset, and succeeds."""

def invert(child: Spec | Leaf, *, name: str | None = None, comment: str = ...) -> Spec:
    """Fails when its child succeeds, and succeeds when it fails."""

def is_at(at: Position, within: float = 0, on_foot: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard stands at a position, or `within` a distance of it: straight, or `on_foot`."""

def is_wary(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a recent alert has the guard noticing things sooner."""

def is_watched(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a colleague or a camera has just said that it has a target in sight."""

def keep_belief(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run for ever, spreading a belief of where a target is and clearing what the guard sees."""

def keep_distance(to: Position, nearest: float = 0, farthest: float | None = None, run: bool = False, within: float = 15, *, name: str | None = None, comment: str = ...) -> Spec:
    """Close in or back off until in sight of a position, and `nearest` to `farthest` away from it.

    `farthest` is `view_range` by default. Fails if there is no such place."""

def keep_eyes_on(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Face where a target was last seen for this tick, even while walking another way."""

def keep_facing(angle: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn to an angle, if given, and hold it for ever."""

def known_caught(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard knows that a target has been caught."""

def last_seen(target: str, into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Recall where a target was last seen. Fails if it never was."""

def log(message: Any, *, name: str | None = None, comment: str = ...) -> Spec:
    """Writes `message` to the decision log, and succeeds."""

def look_around(seconds: float = 2.0, looks: int = 3, facing: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Stand and look in several directions, preferring open floor to walls; or only towards `facing`."""

def look_at(at: Position, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn towards a position."""

def look_for_way(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Walk to one place after another that overlooks a target out of reach. Fails once there is a way."""

def mark_out_of_reach(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Remember that there is no way to a target just now."""

def move_to(to: Position, run: bool = False, within: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Go to a position, or to `within` a distance of it, following it if it changes.

    Fails, with a `blocked` event, when there is no way there."""

def move_to_target(target: str, run: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Go to where a target was last seen, following it while it is in sight. Fails if there is no way."""

def my_position(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write down where the guard stands."""

def needs_alarm(target: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard's squad has alarm panels, and it knows of no alarm, nor of this target's arrest."""

def note_looking_into_noise(*, name: str | None = None, comment: str = ...) -> Spec:
    """Remember that the guard is off to look into this tick's noise, for `dismiss_noise`."""

def notices_at_once(*, name: str | None = None, comment: str = ...) -> Spec:
    """Recognise whoever is in view without the usual `notice_time`. True if anyone is."""

def once(child: Spec | Leaf, *, then: Literal['success', 'failure'] | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child to the end one time; from then on gives the same result, or `then`, without it.

    A run that is aborted does not count."""

def open_door(at: Position, *, name: str | None = None, comment: str = ...) -> Spec:
    """Open a door within arm's length, unlocking it if the guard has the key. Fails otherwise."""

def open_hiding_place(at: Position, seconds: float = 0.6, *, name: str | None = None, comment: str = ...) -> Spec:
    """Open a hiding place within arm's length and look in for a moment, which shows anyone inside."""

def order_has(argument: str, value: Any, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the top order was given this value for an argument."""

def order_is(order: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether this order is on top of the stack."""

def order_is_near(at: Position, within: float = 3, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the top order is an alert whose `at` is near a position, so that it need not be given again."""

def out_of_reach(target: str, seconds: float = 10, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard found no way to a target in the last so many seconds, and sees none now."""

def pan_to(angle: float, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn to an angle. A half turn goes by way of open floor, and of the way that the guard first faced."""

def parallel(*children: Spec | Leaf, succeed: Literal['all', 'one'] | int = 'all', fail: Literal['all', 'one'] | int = 'all', name: str | None = None, comment: str = ...) -> Spec:
    """Runs all its unfinished children every tick, until enough have succeeded; then aborts the rest.

    It fails once too few are left to succeed, or sooner if `fail` children have failed."""

def passing_corridor(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail is passing a side corridor that has not been checked."""

def passing_door(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail is passing a door that has not been checked."""

def perceives(kind: str, into: str | None = None, at_least: float = 0, new: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a stimulus of a kind, as from a sense of your own, reaches the guard. Writes down where.

    With `new`, only one that is fresher than any that `take_stimulus` has taken."""

def pick_spot(around: Position, into: str, radius: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Choose a random tile that can be walked to from `around` within `radius` (default: `search_radius`)."""

def pull_alarm(at: Position, target: str, seconds: float = 1.0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run to an alarm panel and work it, to tell its squads of a target. Fails if it is dead or cut off."""

def push_order(order: str, args: builtins.dict[str, Any] | None = None, reason: str | None = None, force: bool = False, expires_in: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Put an order on top of the stack. Fails if it is outranked, or has only just failed."""

def random_selector(*children: Spec | Leaf, weights: builtins.list[float] | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Tries its children in a random order, until one does not fail.

    `weights` has a number for each child: twice the weight is twice as likely, and 0 is never."""

def read_profile(value: Literal['walk_speed', 'run_speed', 'turn_speed', 'radius', 'view_range', 'view_angle', 'near_range', 'give_up_range', 'catch_range', 'chase_time', 'search_radius', 'search_time', 'hearing', 'notice_time', 'flashlight', 'shout_range', 'radio', 'opens_doors', 'disguise_range', 'difficulty'], into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write down one of the guard's profile values."""

def read_waypoint(waypoint: Position | Any, into: str, wait_into: str, facing_into: str, pause: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write down a waypoint's position, its wait (or else `pause`) and its facing (or else null)."""

def repeat(child: Spec | Leaf, *, times: int | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child again each time it succeeds, `times` in all or for ever. Fails when it fails."""

def replace_order(order: str, args: builtins.dict[str, Any] | None = None, outcome: Literal['replaced', 'success', 'failure'] = 'replaced', reason: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """End the top order with `outcome` and give another at once. Nothing after it in that order runs."""

def retry(child: Spec | Leaf, *, times: int | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child again each time it fails, for `times` tries in all or for ever."""

def revive(who: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Wake a knocked-out colleague within arm's length. Fails if it is not `revivable`."""

def say(text: str, again_after: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Say something, as a `said` event for the game to voice, unless it said so under `again_after` ago."""

def scan_likeliest(*, name: str | None = None, comment: str = ...) -> Spec:
    """For this tick, face the likeliest ground that is in sight but not yet looked at, if any."""

def seen_within(target: str, seconds: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a target was in sight in the last so many seconds.

    The default is `chase_time`, which does not run out on the way to where the target was last seen."""

def sees_colleague(into: str, who: str | None = None, faction: str | None = None, down: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard makes out someone who is not a target. Writes down the nearest one's name.

    `who` and `faction` narrow it. With `down` it looks for someone knocked out, and otherwise for someone up."""

def sees_evidence(into: str, what_into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sees evidence that nobody is dealing with. Writes down where and what it is."""

def selector(*children: Spec | Leaf, memory: bool = False, name: str | None = None, comment: str = ...) -> Spec:
    """Tries its children in order, until one does not fail. Fails when all have failed.

    It rechecks the earlier children every tick, and they abort a later one, unless it has `memory`."""

def senses_anything(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether this tick brought any stimulus at all. Put it first to keep a brain cheap."""

def sequence(*children: Spec | Leaf, memory: bool = True, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its children in order, until one fails. Succeeds when all have succeeded.

    With `memory` it resumes its running child; without, it starts from the first child every tick."""

def set(key: str, value: Any, *, name: str | None = None, comment: str = ...) -> Spec:
    """Puts `value` on a blackboard, and succeeds. `key` is `name`, `guard.name` or `squad.name`."""

def set_voice(text: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """From now on say this, such as \"Woof!\", in place of every line. With no text, speak again."""

def stare_at(at: Position, *, name: str | None = None, comment: str = ...) -> Spec:
    """For this tick, turn towards a position, whichever way the running order wants to face."""

def stay_wary(seconds: float = 60.0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Notice things sooner for a while, as after a sighting."""

def subtree(tree: str, args: builtins.dict[str, Any] = ..., *, name: str | None = None, comment: str = ...) -> Spec:
    """Runs another tree, with a blackboard of its own. `args` gives its parameters, and follows changes."""

def succeed(*, name: str | None = None, comment: str = ...) -> Spec:
    """Succeeds at once."""

def suspects_thrower(into: str, after: int = 4, seconds: float = 300, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether `dismiss_noise` has counted `after` lone noises in `seconds`, the last in this tick.

    Writes down up to three places that they could have been thrown from, likeliest first."""

def switch(*children: Spec | Leaf, value: Any, cases: builtins.list[Any], name: str | None = None, comment: str = ...) -> Spec:
    """Runs the child whose entry in `cases` equals `value`, checked every tick.

    One child more than there are cases is the default. With no match and no default, it fails."""

def take_evidence(*, name: str | None = None, comment: str = ...) -> Spec:
    """Keep others from the evidence in view for as long as this guard's top order has its position."""

def take_hidden_branch(*, name: str | None = None, comment: str = ...) -> Spec:
    """At a fork, enter the branch that was out of sight from the previous waypoint."""

def take_noise(*, name: str | None = None, comment: str = ...) -> Spec:
    """Call out that this guard will see to the noise just heard.

    Fails if a nearer guard has, or if this one is looking into something elsewhere and others may be free."""

def take_stimulus(kind: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Count this tick's stimulus of a kind, and all that are staler, as no longer new."""

def talk_to(who: str, text: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Say something to a colleague in view within three tiles, who perceives a stimulus of kind `talk`."""

def tell(who: str, target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Pass the last sighting of a target to a colleague of any squad, in view and within three tiles."""

def timeout(child: Spec | Leaf, *, seconds: float, name: str | None = None, comment: str = ...) -> Spec:
    """Aborts its child and fails if the child is still running after `seconds`."""

def until(child: Spec | Leaf, *, result: Literal['success', 'failure'] = 'success', name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child again and again until it gives `result`, then succeeds."""

def utility_selector(*children: Spec | Leaf, scores: builtins.list[float], commitment: float = 0.0, name: str | None = None, comment: str = ...) -> Spec:
    """Tries its children from the highest score down, until one does not fail.

    `scores` has a number or a reference for each child, and is read every tick. The running child's score
    gets `commitment` added, so that two close scores do not make the guard dither."""

def wait(seconds: float, *, name: str | None = None, comment: str = ...) -> Spec:
    """Succeeds after `seconds` of game time."""

def was_blocked(by_people: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard's last walk failed; with `by_people`, only if someone was in the way."""

def watch(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Stand and keep facing where a target was last seen."""

def while_(condition: Spec | Leaf, child: Spec | Leaf, *, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child while `condition` holds. When the condition fails, it aborts the child and fails."""

def would_accept(order: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether an order's priority is at least that of the top order."""
