"""A scenario that is being made ready, before there is a campaign."""

from collections.abc import Mapping
from pathlib import Path

from decklog.domain import overrides
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.sources import Script
from decklog.domain.errors import Refused
from decklog.domain.game import Game
from decklog.domain.play import changes
from decklog.domain.scene import Scene
from decklog.domain.schema import plain
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.systems import installed


def load_scenario(
    scenario: str | Path,
    systems: Systems,
    roster: Path | None = None,
    settings: Mapping[str, object] | None = None,
    tables: Mapping[str, Path] | None = None,
) -> tuple[AnySystem, Scenario]:
    from decklog.importers import scenarios  # Its readers would slow the start of every command.

    return scenarios.load(scenario, systems, roster, settings, tables)


class Draft:
    """A change gives a new draft, or is refused."""

    def __init__(self, system: AnySystem, scenario: Scenario) -> None:
        self.system, self.scenario = system, scenario
        self.game = Game.blank(system, plain(scenario)).set_up(scenario, Script(()))

    @classmethod
    def of(cls, scenario: str | Path, roster: Path | None = None) -> "Draft":
        return cls(*load_scenario(scenario, installed(), roster))

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(self.game.seats)

    @property
    def scene(self) -> Scene:
        return self.game.scene()

    def options(self) -> dict[str, object]:
        """Its options, and those of its house rules that are one value each."""
        nodes = changes.rule_keys(self.game).items()
        wanted = ((p, n.value) for p, n in nodes if p[0] in ("options", "house") or not p[1:])
        return {overrides.key_for(path): value for path, value in wanted if isinstance(value, int)}

    def changed(self, typed: Mapping[str, object]) -> "Draft":
        scenario = changes.with_rules(self.game, typed) if typed else self.scenario
        return Draft(self.system, self.system.prepare(scenario))

    def placed(self, unit: str, at: Point) -> "Draft":
        scenario = self.system.map_input.placed(self.scenario, unit, at)
        if scenario is None:
            raise Refused(
                f"In the {self.system.name} rules, units take their places by orders, in play."
            )
        return Draft(self.system, self.system.prepare(scenario))
