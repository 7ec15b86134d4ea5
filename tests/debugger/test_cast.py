"""Factions, disguises, zones, cameras, stimuli and alarms, as the debugger shows them."""

from btstealth.debugger import opening

import btstealth


def legend(user):
    user.point_at("play")
    user.click("legend")
    labels = {item.label for item in user.view.menu.items()}
    user.press("Escape")
    return labels


def busy_world():
    world = btstealth.World(btstealth.Level.from_array([[0] * 24] * 5, wall=1), seconds=4)
    world.add_guard("porter", (0, 2))
    world.add_guard("rex", (14, 4), facing=90, senses=["scent"])
    world.add_guard("eye", (23, 0), brain="camera", fixed=True)
    world.add_guard("bandit", (20, 4), facing=90, faction="bandits")
    world.set_hostile("guards", "bandits")
    world.add_intruder("thief", (6, 2)).faction = "staff"
    world.add_zone("vault", tiles=[(3, 2), (4, 2)])
    world.add_alarm_panel((10, 0))
    world.add_stimulus("scent", at=(12, 4), radius=4, seconds=3)
    return world


def test_the_cast_is_drawn_named_in_the_legend_and_explained(debug):
    user = debug(opening.open_world(busy_world()))
    user.press("Right")
    assert {"zone", "disguised", "fixed", "alarm panel", "stimulus"} <= legend(user)
    assert all(
        it in user.text("level") for it in ("thief, as staff", "vault: guards only", "bandit, of the bandits")
    )
    user.click("tab/Senses")
    assert "Does not see thief: taken for one of the staff." in user.text("inspector")
    assert "Does not sense scent at (12, 4): it has no such sense." in user.text("inspector")
    user.click("lane/rex")
    assert "Senses scent at (12, 4), at 50% strength." in user.text("inspector")
    user.point_at((3, 2))
    assert "(3, 2) floor, in vault" in user.text()


def test_what_ifs_on_the_cast_are_saved_as_a_test_with_a_world_built_in_python(debug):
    user = debug(opening.open_world(busy_world()))
    user.click((10, 0))
    assert "dead panel" in legend(user)
    for target, item in (
        ("character/thief", "Crouch"),
        ("character/thief", "Take off the disguise"),
        ((17, 2), "Let off smoke"),
    ):
        user.right_click(target)
        user.click(item)
    user.press("Page Down", "Page Down")
    assert {"crouched", "caution", "smoke"} <= legend(user)
    user.click("tab/Memory")
    user.wheel("inspector", -2)
    assert "alert level caution" in user.text("inspector")
    user.press("t", "Return")
    twin = btstealth.load("run_1.toml")
    twin.step(60)
    assert twin.state() == user.session.moment.world.state()
    assert (twin.zones.keys(), twin.intruders["thief"].crouched) == ({"vault"}, True)


def test_only_orders_are_offered_as_orders(user):
    user.click("push_order")
    offered = {item.label for item in user.view.menu.items()}
    assert {"patrol", "hunt", "walk"} <= offered
    assert not {"hunter", "camera", "heed_noise", "trail", "unconscious"} & offered
