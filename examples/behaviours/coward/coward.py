"""A coward, who runs to the alarm instead of giving chase."""

from btstealth import Position, define_tree, ref
from btstealth import nodes as n

coward = define_tree(
    "coward",
    description="A brain that runs for the alarm on seeing anyone.",
    root=n.sequence(
        n.notices_at_once(),
        n.choose_target(into="target"),
        n.push_order("raise_alarm", {"alarm": ref("guard.alarm"), "target": ref("target")}),
        memory=False,
    ),
)

raise_alarm = define_tree(
    "raise_alarm",
    description="Run to the alarm, tell the squad where the target was, and cower for a while.",
    priority=60,
    alert=True,
    params={"alarm": Position, "target": str},
    root=n.sequence(
        n.say("Help!"),
        n.move_to(ref("alarm"), run=True, name="run to alarm"),
        n.last_seen(ref("target"), into="squad.trouble"),
        n.say("Alarm! Intruder at {squad.trouble}!"),
        n.wait(5, name="cower"),
        n.replace_order("return", outcome="success", reason="the alarm is raised"),
    ),
)
