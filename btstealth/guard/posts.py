"""Posts whose sentries have been away for long enough to be missed."""

from collections.abc import Iterable

from btstealth.guard.guard import Guard
from btstealth.perception.evidence import EMPTY_POST, Evidence, Scene
from btstealth.state import Saved, Stateful

# Seconds for which nobody thinks anything of an empty post, and tiles from it that count as being there.
EXCUSED_FOR = 10
AT_POST = 2.0


class Posts(Stateful):
    # For how many seconds each sentry has been away.
    absences: Saved[dict[str, int]]

    def __init__(self, scene: Scene) -> None:
        self._scene, self.absences = scene, {}

    def review(self, guards: Iterable[Guard]) -> None:
        """Call it once a second. Why a sentry is away makes no difference, since no onlooker could tell."""
        before, self.absences = self.absences, {}
        for guard in guards:
            orders = guard.orders.children
            # One whom the game has given other work is not expected at its post.
            if (
                len(orders) > 1
                and orders[0].name == "stand"
                and orders[1].tree.alert
                and not guard.profile.fixed
            ):
                post = orders[0].args.get("at")
                if isinstance(post, tuple) and guard.distance_to(post) > AT_POST:
                    self.absences[guard.name] = seconds = before.get(guard.name, 0) + 1
                    if seconds == EXCUSED_FOR:
                        self._scene.evidence.append(Evidence(EMPTY_POST, post, guard.name))
        if back := before.keys() - self.absences.keys():
            self._scene.discard(lambda it: it.what == EMPTY_POST and it.victim in back)
