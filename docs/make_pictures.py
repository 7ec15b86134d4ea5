"""Makes the pictures in docs/images. Run it again when the debugger or the bundled scenarios change."""

from pathlib import Path

from btstealth.debugger import opening, pictures, stubs, what_ifs

from btstealth import FAILURE, SUCCESS
from btstealth.cli.debugging import render

IMAGES = Path(__file__).parent / "images"


def why_not():
    """A node that did not run, in a what-if where the thief was dragged behind a wall."""
    state = opening.open_file("museum")
    opening.go_to(state, 11, "gallery")
    what_ifs.move(state, "thief", (5, 7))
    state.session.seek(state.session.tick + 20)
    chase = next(section for section in state.session.moment.sections if section.key == "chase")
    state.view.node = (
        "chase",
        next(node.index for node in chase.outline.nodes if node.type == "seen_within"),
    )
    state.view.toast = None
    pictures.render(state, IMAGES / "why.png", (1280, 720), 0)


def alone():
    """The chase tree with no map, once the shout is over and the target is in sight."""
    state = opening.open_file(str(IMAGES.parent.parent / "trees" / "chase.json"))
    nodes = {node.title: node for node in reversed(state.session.moment.sections[0].outline.nodes)}
    for tick, title, result in (
        (15, "shout", SUCCESS),
        (15, "catch", FAILURE),
        (90, "can_see", SUCCESS),
        (90, "keep_eyes_on", SUCCESS),
    ):
        state.session.seek(tick)
        stubs.set_result(state, nodes[title], result)
    pictures.render(state, IMAGES / "alone.png", (1280, 720), 0)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name in ("museum.png", "hunt.gif", "why.png"):
        (IMAGES / name).unlink(missing_ok=True)
    render("museum", IMAGES / "museum.png", time=13.3, guard="gallery", size="1920x1080")
    render("hunt", IMAGES / "hunt.gif", time=0.5, seconds=8)
    why_not()
    alone()
