"""Work that needs no campaign: setting up a scenario, asking about its map, and a rule's odds."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from decklog.domain import overrides
from decklog.domain.boards.open_table import Point
from decklog.domain.chance import notation
from decklog.domain.chance.distribution import chances_of
from decklog.domain.chance.odds import exact_odds
from decklog.domain.chance.sources import Script
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.game import Game
from decklog.domain.log.lanes import belongs_to
from decklog.domain.offers import OrderField
from decklog.domain.play import changes
from decklog.domain.schema import conform, plain
from decklog.domain.system import AnySystem, OddsCase, Scenario, Systems
from decklog.domain.words import find_name, match_name
from decklog.session.moment import Answer, answer
from decklog.session.settings import options_of
from decklog.store.files import expanded
from decklog.systems import installed


def load_scenario(
    scenario: str | Path,
    systems: Systems,
    roster: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    tables: Mapping[str, str | Path] | None = None,
    where: Mapping[str, str | int | Sequence[str | int]] | None = None,
) -> tuple[AnySystem, Scenario]:
    """Reads a scenario, and any files that take the place of its roster and its tables."""
    from decklog.importers import scenarios  # Its readers would slow the start of every command.

    files = {name: expanded(file) for name, file in (tables or {}).items()}
    roster = None if roster is None else expanded(roster)
    return scenarios.load(scenario, systems, roster, settings, files, where)


class ScenarioDraft:
    """A scenario that is being made ready. Each change returns a new draft, or is refused."""

    def __init__(self, system: AnySystem, scenario: Scenario) -> None:
        self.system, self.scenario = system, scenario
        self.game = Game.blank(system, plain(scenario)).set_up(scenario, Script(()))

    @classmethod
    def of(
        cls,
        scenario: str | Path,
        roster: Path | None = None,
        where: Mapping[str, Sequence[str]] | None = None,
        tables: Mapping[str, Path] | None = None,
    ) -> "ScenarioDraft":
        return cls(*load_scenario(scenario, installed(), roster, tables=tables, where=where))

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(self.game.seats)

    def seen_by(self, seat: str) -> Game:
        """The game as a seat will first know it, from the public scenario and its own lanes."""
        game = Game.blank(self.system, plain(self.system.public(self.scenario)))
        for lane, fact in self.system.set_up(self.scenario):
            if belongs_to(seat, lane):
                game = game.but(state=self.system.evolve(game.state, fact))
        return game.but(state=self.system.map_input.before_play(game.state))

    def options(self) -> list[OrderField]:
        """The scenario's options, and those of its house rules that are one value each."""
        return [setting.field for setting in options_of(self.game, before_play=True)]

    def changed(self, typed: Mapping[str, object]) -> "ScenarioDraft":
        """Changes any of the `options`, or of the rules that could be amended in play."""
        offered = {each.field.name: each for each in options_of(self.game, before_play=True)}
        rules = {key: value for key, value in typed.items() if key not in offered}
        scenario = changes.with_rules(self.game, rules) if rules else self.scenario
        for key in filter(offered.__contains__, typed):
            path, node, _ = setting = offered[key]
            value = overrides.read(setting.meant_by(typed[key]), node, path)
            scenario = overrides.applied(scenario, path, value)
        return ScenarioDraft(self.system, self.system.prepare(scenario.with_calendar_checked()))

    def movable(self, seat: str) -> list[str]:
        """The units that a seat may set out before play."""
        return list(self.system.map_input.movable(self.scenario, self.system.roster, seat))

    def placed(self, unit: str, at: Point) -> "ScenarioDraft":
        scenario = self.system.map_input.placed(self.scenario, self.system.roster, unit, at)
        if scenario is None:
            raise Refused(
                f"In the {self.system.name} rules, units take their places by orders, in play."
            )
        return ScenarioDraft(self.system, self.system.prepare(scenario))


UNRESOLVED = "unresolved"


def odds_cases() -> dict[str, OddsCase]:
    systems = installed()
    return {
        rule: case for name in systems.names() for rule, case in systems[name].odds_cases.items()
    }


def odds(rule: str, /, **given: object) -> dict[str, Fraction]:
    """The chance of each total of a roll such as `3d6!`, or of each outcome of a rule.

    A rule's odds are found by running it down every path.
    """
    known = odds_cases()
    if not match_name(rule, known) and (notation.is_dice(rule) or re.search(r"\d", rule)):
        if given:
            raise BadInput(f'A roll takes no keys, such as "{next(iter(given))}".')
        return {str(total): p for total, p in chances_of(notation.parse(rule).formula).items()}
    rule = find_name(rule, known, "rule with odds")
    try:
        inputs = conform(given, known[rule].given)
        found = exact_odds(lambda source: known[rule].procedure(inputs, source))
    except BadField as fault:
        raise BadInput(f"For {rule}, {fault}") from None
    chances = dict(sorted((str(outcome), chance) for outcome, chance in found.items()))
    return chances | {UNRESOLVED: found.unresolved} if found.unresolved else chances


def ask(scenario: str | Path, question: str, /, **given: object) -> Answer:
    """Puts a question to a scenario as it starts. It needs no campaign."""
    return answer(ScenarioDraft.of(scenario).game, question, given)
