"""Makes the pictures in docs/images. Run it again when the debugger or the bundled scenarios change."""

from pathlib import Path

from btstealth.debugger import opening, pictures, what_ifs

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


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name in ("museum.png", "hunt.gif", "why.png"):
        (IMAGES / name).unlink(missing_ok=True)
    render("museum", IMAGES / "museum.png", time=13.3, guard="gallery", size="1920x1080")
    render("hunt", IMAGES / "hunt.gif", time=0.5, seconds=8)
    why_not()
