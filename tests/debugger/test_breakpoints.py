import pytest

import btstealth


def first_tick(happened):
    world = btstealth.load("corridor.toml")
    return next(world.tick for _ in range(180) if happened(world, world.step()))


def spotted(world, events):
    return any(event.kind == "spotted" for event in events)


@pytest.mark.parametrize(
    ("title", "when", "at_sighting"),
    [
        ("notices_at_once", "succeeds", True),
        ("choose_target", "is entered", True),
        ("notices_at_once", "fails", False),
        ("notices_at_once", "changes its result", True),
    ],
)
def test_a_breakpoint_on_a_node_stops_on_it(user, title, when, at_sighting):
    user.press("Right")
    user.right_click(user.node("brain classic", title))
    user.click(when)
    user.press("Escape", "Tab", "Space")
    user.wait(5)
    assert user.session.tick == (first_tick(spotted) if at_sighting else 2)
    assert (user.session.guard, user.state.node_in_question()[1].title) == ("hall", title)
    assert f"Breakpoint: {title} {when}" in user.text()


def test_a_breakpoint_on_an_order_stops_when_it_starts(user):
    user.click("tab/Breakpoints", "break_on_order", "chase")
    user.press("Escape", "Space")
    user.wait(5)
    assert user.session.tick == first_tick(lambda world, _: "chase" in world.guards["hall"].orders.names)


def test_a_breakpoint_on_an_event_can_be_for_one_guard_switched_off_and_removed(user):
    def stops():
        user.press("Home", "Space")
        user.wait(3)
        return user.session.tick == first_tick(spotted)

    user.click("tab/Breakpoints", "break_on_event")
    user.wheel("menu/items", -20)  # other tests define events, which make the list longer
    user.click("spotted")
    user.press("Escape")
    assert stops()
    user.click("breakpoint/0/switch")
    assert not stops()
    user.click("breakpoint/0/switch", "lane/post", "breakpoint/0/scope")
    assert not stops()
    user.click("breakpoint/0/scope")
    assert stops()
    user.click("breakpoint/0/remove")
    assert not stops()


def test_the_key_sets_a_breakpoint_for_the_selected_guard_only(user):
    user.press("Right")
    user.click(user.node("brain classic", "choose_target"))
    user.press("b")
    assert [(str(it), it.guard) for it in user.session.breakpoints.all] == [
        ("choose_target changes its result in classic", "hall")
    ]


def test_starts_running_stops_once_for_each_start(user):
    user.press("Right")
    user.right_click(user.node("patrol", "move_to"))
    user.click("starts running")
    user.press("Escape", "Home", "Space")
    user.wait(1)
    assert user.session.tick == 1
    user.press("Space")
    user.wait(1)
    assert (user.session.tick, user.session.hit) == (31, None)
