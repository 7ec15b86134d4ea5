"""A civilian, who wanders about and reports what they see to a guard."""

from btstealth import Position, define_tree, param, ref
from btstealth import nodes as n

wander = define_tree(
    "wander",
    description="Stroll between random spots, now lingering and now looking about.",
    params={"around": Position, "radius": param(float, default=4)},
    root=n.repeat(
        n.sequence(
            n.pick_spot(ref("around"), into="spot", radius=ref("radius")),
            n.force(n.move_to(ref("spot"))),
            n.random_selector(n.wait(1, name="linger"), n.look_around(), weights=[1, 3]),
            name="stroll",
        )
    ),
)

civilian = define_tree(
    "civilian",
    description="A brain that goes to report a stranger, at most once in half a minute.",
    root=n.sequence(
        n.can_see(),
        n.choose_target(into="target"),
        n.last_seen(ref("target"), into="where"),
        n.cooldown(n.push_order("report", {"where": ref("where")}), seconds=30, after="success"),
        memory=False,
    ),
)

report = define_tree(
    "report",
    description="Go to the desk and say where the stranger was.",
    priority=40,
    alert=True,
    params={"where": Position},
    root=n.sequence(
        n.move_to(ref("guard.desk"), run=True, name="go to desk"),
        n.say("There is someone at {where}!"),
        n.set("squad.report", ref("where")),
    ),
)

duty_officer = define_tree(
    "duty_officer",
    description="A classic guard, who also searches wherever a civilian reports someone.",
    root=n.selector(
        n.subtree("classic"),
        n.sequence(
            n.compare(ref("squad.report"), "!=", None),
            n.push_order("search", {"at": ref("squad.report")}, reason="a visitor's report"),
            n.set("squad.report", None),
            name="take report",
        ),
    ),
)
