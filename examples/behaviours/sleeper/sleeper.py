"""A guard who dozes off at a post, and notices nobody then unless they come too close."""

from senses import someone_within

from btstealth import Position, Seconds, define_tree, param, ref
from btstealth import nodes as n

doze = define_tree(
    "doze",
    description="Keep a post, awake and asleep by turns.",
    params={"at": Position, "facing": float, "awake": param(Seconds, 3), "asleep": param(Seconds, 20)},
    root=n.repeat(
        n.sequence(
            n.force(
                n.timeout(
                    n.subtree("stand", {"at": ref("at"), "facing": ref("facing")}), seconds=ref("awake")
                )
            ),
            n.say("Zzz..."),
            n.set("guard.asleep", True),
            n.force(
                n.while_(n.compare(ref("guard.asleep")), n.wait(ref("asleep"), name="sleep")),
            ),
            n.set("guard.asleep", False),
        )
    ),
)

sleeper = define_tree(
    "sleeper",
    description="A classic guard while awake. Asleep, only someone at arm's length wakes them.",
    root=n.switch(
        n.sequence(someone_within(1.5), n.say("Huh?"), n.set("guard.asleep", False), name="wake"),
        n.subtree("classic"),
        value=ref("guard.asleep"),
        cases=[True],
    ),
)
