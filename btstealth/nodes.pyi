# The output of `btstealth nodes --format stub`, which lets editors complete and check `btstealth.nodes`.
# fmt: off
# ruff: noqa
import builtins
from typing import Any, Literal

from .tree import Leaf, Position, Spec

def alert_is(at_least: Literal['calm', 'caution', 'alarm'] = 'alarm', *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard's alert level is `at_least` this one. Without a world, the level is calm."""

def at_dead_end(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail has reached a dead end."""

def at_fork(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail splits here."""

def at_hiding_place(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard has come within arm's length of a hiding place that is worth opening."""

def aware_of(target: str, at_least: float = 0.3, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether awareness of a target has reached `at_least`. It runs from 0 to 1, where 1 is recognised."""

def call_out(target: str, louder: float = 1, *, name: str | None = None, comment: str = ...) -> Spec:
    """Tell the squad, by shout and radio, where and when a target was last seen.

    Fails if there is no sighting, or it has already been relayed. The shout carries `louder` times
    `shout_range`."""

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
    """Choose the nearest reachable target in sight, and write its name to `into`.

    It keeps the current order's target, unless that one is lost or unreachable, or another is very close."""

def close_door(at: Position, lock: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Shut a door within arm's length, and with `lock` and the key, lock it. Fails if someone is in it."""

def compare(left: Any, op: Literal['==', '!=', '<', '<=', '>', '>=', 'in'] = '==', right: Any = True, *, name: str | None = None, comment: str = ...) -> Spec:
    """Succeeds if `left` `op` `right` holds. An unset key is null, which is neither less nor greater."""

def cooldown(child: Spec | Leaf, *, seconds: float, after: Literal['any', 'success'] = 'any', name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child, then fails without running it for `seconds` after it finishes or is aborted.

    With `after` set to \"success\", a child that failed or was aborted may run again at once."""

def deal_with_evidence(at: Position, patience: float = 3.0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Clear the evidence that the guard claimed at a position, or else all the evidence there.

    An open door is shut, if its doorway is clear within `patience` seconds."""

def delay(child: Spec | Leaf, *, seconds: float, name: str | None = None, comment: str = ...) -> Spec:
    """Waits for `seconds`, then runs its child."""

def dismiss_noise(after: int = 5, *, name: str | None = None, comment: str = ...) -> Spec:
    """Count this tick's noise, and succeed if the guard should ignore it.

    A noise is ignored once it has come `after` times from one place, if the guard has looked there and found
    nobody, or is hunting. Squad-mates farther away then ignore it too. Put it before `hears_noise`."""

def dismiss_stimulus(kind: str, seconds: float = 30, within: float = 2, *, name: str | None = None, comment: str = ...) -> Spec:
    """If a stimulus has led to someone whose disguise fools the guard, count none of its kind as new.

    That lasts for `seconds`. Fails unless the stimulus and the wearer are both `within` a distance."""

def emit(event: str, data: builtins.dict[str, Any] | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Send the game an `emitted` event whose `name` is `event`. `data` arrives as plain JSON values."""

def end_order(outcome: Literal['success', 'failure'] = 'success', reason: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """End the top order, so that the one below carries on. Nothing after it in that order runs."""

def face(angle: float, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn to an angle."""

def fail(*, name: str | None = None, comment: str = ...) -> Spec:
    """Fails at once."""

def find_alarm_panel(into: str, within: float = 20, *, name: str | None = None, comment: str = ...) -> Spec:
    """Claim the nearest alarm panel `within` walking distance, and write its position to `into`.

    It skips panels known to be disabled. Fails if a colleague within shouting range is on the way to one."""

def find_colleague(who: str, into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write to `into` where a colleague is, or was last seen. Fails if the guard has never seen it."""

def find_cover(threat: Position, into: str, within: float = 10, *, name: str | None = None, comment: str = ...) -> Spec:
    """Find a nearby spot that a threat cannot see, avoiding routes past the threat. Fails if none."""

def find_exit(into: str, seconds_into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Find a choke point that the guard can reach before the target can, and how long to hold it."""

def find_line_of_sight(to: Position, into: str, nearest: float = 0, farthest: float | None = None, within: float = 15, *, name: str | None = None, comment: str = ...) -> Spec:
    """Find a nearby spot with a view of a position, between `nearest` and `farthest` from it.

    `farthest` is `view_range` by default."""

def find_way_back(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Find where to resume the interrupted order: its post, or the nearest point on its patrol leg."""

def flank(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """While a squad-mate is closer behind a target, run out to one side or take another route.

    It fails once there is no need or no room for that, so put the direct route after it in a selector."""

def flee(threat: Position, distance: float = 12, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run from a threat, out of its sight if possible, until `distance` away. Fails when cornered."""

def follow(who: str, distance: float = 1.5, run: bool = False, until_near: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Keep within `distance` of a colleague, running to catch up. With `until_near`, succeed when near.

    Out of view, it goes to where the colleague was last seen, and fails if nobody is there. If it cannot get
    there, it forgets the spot."""

def follow_heading(*, name: str | None = None, comment: str = ...) -> Spec:
    """Run on the way the target was going, round bends, as far as the next junction. Fails at a dead end."""

def for_each(child: Spec | Leaf, *, items: builtins.list[Any], as_: str = 'item', mode: Literal['loop', 'ping_pong'] = 'loop', name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child for each of `items`, with the item in the key `as`. Fails when the child fails.

    It moves on to the next item in the same tick. An empty list runs nothing and succeeds. With `ping_pong`,
    it then comes back through the items between the last and the first."""

def force(child: Spec | Leaf, *, result: Literal['success', 'failure'] = 'success', name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child, and returns `result` when the child finishes, whether it succeeded or failed."""

def forget(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Drop everything remembered about a target."""

def glimpses(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sees something that it has not yet recognised. Writes its position to `into`."""

def go_to_last_seen(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run to the tile where a target was last seen, and pick up its trail from there."""

def go_to_likeliest(*, name: str | None = None, comment: str = ...) -> Spec:
    """Keep moving to where the target is likeliest to be found soonest. Fails if nowhere is left."""

def has_belief(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard has worked out where its target can be."""

def has_company(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether another guard is after a target too: this one was told of it, or a squad-mate is nearer."""

def has_order(order: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether this order is anywhere on the stack."""

def hears_noise(into: str, at_least: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard hears a noise in this tick, `at_least` this loud on a scale from 0 to 1.

    Writes its position to `into`."""

def hears_report(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a squad-mate has called out a newer sighting. It is remembered with its original time."""

def hunt_is_on(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a target was seen within `search_time`, scaled by difficulty. Squad-mates give up in turn."""

def idle(*, name: str | None = None, comment: str = ...) -> Spec:
    """Runs for ever, doing nothing."""

def increment(key: str, by: int | float = 1, *, name: str | None = None, comment: str = ...) -> Spec:
    """Adds `by` to the number at `key`, which counts as 0 while it is unset, and succeeds."""

def invert(child: Spec | Leaf, *, name: str | None = None, comment: str = ...) -> Spec:
    """Fails when its child succeeds, and succeeds when it fails."""

def is_at(at: Position, within: float = 0, on_foot: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard is at a position, or `within` a distance of it. `on_foot` uses walking distance."""

def is_wary(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard is wary after a recent alert, and so notices things sooner."""

def is_watched(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a colleague or a camera has just said that it has a target in sight."""

def keep_belief(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Keep updating the belief of where a target is, ruling out what the guard sees. Never ends."""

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
    """Write to `into` where a target was last seen. Fails if it has never been seen."""

def log(message: Any, *, name: str | None = None, comment: str = ...) -> Spec:
    """Writes `message` to the decision log, and succeeds."""

def look_around(seconds: float = 2.0, looks: int = 3, facing: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Stand and look in several directions, preferring open floor to walls; or only towards `facing`."""

def look_at(at: Position, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn towards a position."""

def look_for_way(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Walk between spots with a view of an unreachable target. Fails once there is a route to it."""

def mark_out_of_reach(target: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Remember that there is no way to a target just now."""

def move_to(to: Position, run: bool = False, within: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Go to a position, or to `within` a distance of it, following it if it changes.

    Fails, with a `blocked` event, when there is no way there."""

def move_to_target(target: str, run: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Go to where a target was last seen, following it while it is in sight. Fails if there is no way."""

def my_position(into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write the guard's position to `into`."""

def needs_alarm(target: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the squad has alarm panels, and the guard knows of no alarm and no arrest of this target."""

def note_looking_into_noise(*, name: str | None = None, comment: str = ...) -> Spec:
    """Remember that the guard is going to investigate this tick's noise, for `dismiss_noise`."""

def notices_at_once(*, name: str | None = None, comment: str = ...) -> Spec:
    """Recognise everyone in view at once, without waiting for `notice_time`. Succeeds if anyone is."""

def once(child: Spec | Leaf, *, then: Literal['success', 'failure'] | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child to completion once. After that, returns the same result, or `then`, without running it.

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
    """Whether the top order is an alert whose `at` is near a position. Use it to avoid repeating one."""

def out_of_reach(target: str, seconds: float = 10, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard found no route to a target in the last `seconds`, and cannot see one now."""

def pan_to(angle: float, *, name: str | None = None, comment: str = ...) -> Spec:
    """Turn to an angle. A half turn sweeps across open floor, and past the guard's initial facing."""

def parallel(*children: Spec | Leaf, succeed: Literal['all', 'one'] | int = 'all', fail: Literal['all', 'one'] | int = 'all', name: str | None = None, comment: str = ...) -> Spec:
    """Runs all its unfinished children every tick, until enough have succeeded; then aborts the rest.

    It fails once too few are left to succeed, or sooner if `fail` children have failed."""

def passing_corridor(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail is passing a side corridor that has not been checked."""

def passing_door(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the trail is passing a door that has not been checked."""

def perceives(kind: str, into: str | None = None, at_least: float = 0, new: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard perceives a stimulus of this kind. Writes its position to `into`.

    With `new`, it must be fresher than any that `take_stimulus` has marked, and not dismissed."""

def pick_spot(around: Position, into: str, radius: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Choose a random tile that can be walked to from `around` within `radius` (default: `search_radius`)."""

def pull_alarm(at: Position, target: str, seconds: float = 1.0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Run to an alarm panel and use it to report a target. Fails if it is disabled or unreachable."""

def push_order(order: str, args: builtins.dict[str, Any] | None = None, reason: str | None = None, force: bool = False, expires_in: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Put an order on top of the stack. Fails if it is outranked, or has only just failed."""

def random_selector(*children: Spec | Leaf, weights: builtins.list[float] | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Tries its children in a random order, until one does not fail.

    `weights` has a number for each child: twice the weight is twice as likely, and 0 is never."""

def read_profile(value: Literal['walk_speed', 'run_speed', 'turn_speed', 'radius', 'view_range', 'view_angle', 'near_range', 'give_up_range', 'catch_range', 'chase_time', 'search_radius', 'search_time', 'hearing', 'notice_time', 'flashlight', 'shout_range', 'radio', 'opens_doors', 'disguise_range', 'difficulty'], into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write one of the guard's profile values to `into`."""

def read_waypoint(waypoint: Position | Any, into: str, wait_into: str, facing_into: str, pause: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Write a waypoint's position, its wait (or else `pause`) and its facing (or else null) to keys."""

def repeat(child: Spec | Leaf, *, times: int | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child again each time it succeeds, `times` in all or for ever. Fails when it fails."""

def replace_order(order: str, args: builtins.dict[str, Any] | None = None, outcome: Literal['replaced', 'success', 'failure'] = 'replaced', reason: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """End the top order with `outcome` and give another at once. Nothing after it in that order runs."""

def retry(child: Spec | Leaf, *, times: int | None = None, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its child again each time it fails, for `times` tries in all or for ever."""

def revive(who: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Wake a knocked-out colleague within arm's length. Fails if it is not `revivable`."""

def say(text: str, again_after: float = 0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Emit a `said` event, unless the guard said the same in the last `again_after` seconds."""

def scan_likeliest(*, name: str | None = None, comment: str = ...) -> Spec:
    """For this tick, face the likeliest spot that is in line of sight and not yet checked, if any."""

def seen_within(target: str, seconds: float | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether a target was in sight in the last `seconds`.

    The default is `chase_time`, which does not run out on the way to where the target was last seen."""

def sees_colleague(into: str, who: str | None = None, faction: str | None = None, down: bool = False, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sees someone who is not a target. Writes the nearest one's name to `into`.

    `who` and `faction` filter them. With `down`, it looks only for someone who is knocked out; without, only
    for someone who is not."""

def sees_evidence(into: str, what_into: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sees evidence that nobody has claimed. Writes its position and description."""

def selector(*children: Spec | Leaf, memory: bool = False, name: str | None = None, comment: str = ...) -> Spec:
    """Tries its children in order, until one does not fail. Fails when all have failed.

    It rechecks the earlier children every tick, and they abort a later one, unless it has `memory`."""

def senses_anything(*, name: str | None = None, comment: str = ...) -> Spec:
    """Whether the guard sensed anything in this tick. Put it first to keep a brain cheap."""

def sequence(*children: Spec | Leaf, memory: bool = True, name: str | None = None, comment: str = ...) -> Spec:
    """Runs its children in order, until one fails. Succeeds when all have succeeded.

    With `memory` it resumes its running child; without, it starts from the first child every tick."""

def set(key: str, value: Any, *, name: str | None = None, comment: str = ...) -> Spec:
    """Puts `value` on a blackboard, and succeeds. `key` is `name`, `guard.name` or `squad.name`."""

def set_voice(text: str | None = None, *, name: str | None = None, comment: str = ...) -> Spec:
    """Replace everything that the guard says with `text`, such as \"Woof!\". With no text, undo that."""

def stare_at(at: Position, *, name: str | None = None, comment: str = ...) -> Spec:
    """For this tick, turn towards a position, whichever way the running order wants to face."""

def stay_wary(seconds: float = 60.0, *, name: str | None = None, comment: str = ...) -> Spec:
    """Notice things sooner for a while, as after a sighting."""

def subtree(tree: str, args: builtins.dict[str, Any] = ..., *, name: str | None = None, comment: str = ...) -> Spec:
    """Runs another tree, with its own blackboard. `args` sets its parameters, and keeps them up to date."""

def succeed(*, name: str | None = None, comment: str = ...) -> Spec:
    """Succeeds at once."""

def suspects_thrower(into: str, after: int = 4, seconds: float = 300, *, name: str | None = None, comment: str = ...) -> Spec:
    """Whether `dismiss_noise` has counted `after` isolated noises in `seconds`, the last in this tick.

    Writes to `into` up to three places that they could have been thrown from, likeliest first."""

def switch(*children: Spec | Leaf, value: Any, cases: builtins.list[Any], name: str | None = None, comment: str = ...) -> Spec:
    """Runs the child whose entry in `cases` equals `value`, which is checked every tick.

    An extra last child is the default. With no match and no default, it fails."""

def take_evidence(*, name: str | None = None, comment: str = ...) -> Spec:
    """Claim the evidence in view, so that others leave it while this guard's top order is about it."""

def take_hidden_branch(*, name: str | None = None, comment: str = ...) -> Spec:
    """At a fork, enter the branch that was out of sight from the previous waypoint."""

def take_noise(*, name: str | None = None, comment: str = ...) -> Spec:
    """Claim the noise just heard, so that other guards leave it to this one.

    Fails if a nearer guard has claimed it, or if this one is investigating elsewhere and others may be free."""

def take_stimulus(kind: str, *, name: str | None = None, comment: str = ...) -> Spec:
    """Mark this tick's stimulus of a kind, and all older ones, as no longer `new` for `perceives`."""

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
