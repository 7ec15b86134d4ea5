"""How alarmed a guard is, and the panels from which one can alarm the rest."""

from typing import Literal

from btstealth.level import Cell, tile_at
from btstealth.state import Saved, Shown, Stateful
from btstealth.validation import Record, Spot, Text

AlertLevel = Literal["calm", "caution", "alarm"]
ALERT_LEVELS: tuple[AlertLevel, ...] = ("calm", "caution", "alarm")
# From the sighting that raised it. Caution lasts for as long as the guard is wary.
ALARM_SECONDS = 30.0


def level_at(now: float, alarm_until: float, wary_until: float) -> AlertLevel:
    return "alarm" if now < alarm_until else "caution" if now < wary_until else "calm"


class AlarmPanel(Record, frozen=True):
    """Where a guard can raise the alarm, for one squad or for all. One that is not `on` does nothing."""

    at: Spot
    squad: Text | None = None
    on: bool = True


class AlarmPanels(Stateful):
    alarm_panels: Shown[list[AlarmPanel]]
    # The row of the guard who last set out for each.
    claims: Saved[dict[Cell, int]]

    def __init__(self) -> None:
        self.alarm_panels, self.claims = [], {}

    def at(self, tile: Cell) -> AlarmPanel | None:
        return next((panel for panel in self.alarm_panels if tile_at(panel.at) == tile), None)

    def put(self, panel: AlarmPanel) -> None:
        if old := self.at(tile_at(panel.at)):
            self.alarm_panels.remove(old)
        self.alarm_panels.append(panel)

    def of_squad(self, squad: str) -> list[AlarmPanel]:
        return [panel for panel in self.alarm_panels if panel.squad in (None, squad)]
