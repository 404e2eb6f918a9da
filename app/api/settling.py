"""The part of the handle that settles disputes, and puts mistakes right."""

from collections.abc import Mapping
from pathlib import Path
from warnings import warn

from decklog.analysis.disputes import Dispute, disputes_in
from decklog.analysis.explain import explain
from decklog.analysis.explanation import Explanation
from decklog.analysis.luck import Luck
from decklog.analysis.luck_tests import luck_of
from decklog.analysis.rolls import find_rolls
from decklog.api.results import Written
from decklog.api.seat import Seat, spoken_answer
from decklog.audit.findings import entries_named
from decklog.domain.errors import Advice
from decklog.domain.narration.lines import Line
from decklog.service import commands
from decklog.store.files import expanded

_DECISIONS = ("order.given", "state.corrected", "rules.amended")


class Settling(Seat):
    """With more than one player, a side's correction is a request until the others `consent`."""

    def explain(self, n: int) -> Explanation:
        """The dispute sheet for a roll, a card or a result."""
        return explain(self._log, self._seat, n)

    def rolls(
        self,
        *,
        ship: str | None = None,
        rule: str | None = None,
        side: str | None = None,
        turn: int | None = None,
        date: str | None = None,
    ) -> list[Line]:
        """The throws and cards that fit all that is given."""
        found = find_rolls(
            self._log, self._seat, ship=ship, rule=rule, side=side, turn=turn, date=date
        )
        return list(found)

    def luck(self) -> Luck:
        return luck_of(self._log, self._seat)

    def disputes(self) -> list[Dispute]:
        return disputes_in(self._log, self._seat)

    def dispute(self, n: int, text: str, *, key: str | None = None) -> Written:
        return self._submit(commands.RaiseDispute(n, text), key, None)

    def ruling(self, n: int, text: str, *, upheld: bool, key: str | None = None) -> Written:
        """Ends the dispute that was raised at entry `n`, or over it. It corrects nothing."""
        return self._submit(commands.RuleOnDispute(n, upheld, text), key, None)

    def rewind(self, to: int, reason: str, *, key: str | None = None) -> Written:
        """Puts the game back to an entry between orders. What is undone stays in the log."""
        opened = any(n > to for n in self._log.view(self._seat).opened.values())
        written = self._submit(commands.Rewind(to, reason), key, None)
        if opened:
            warn(Advice("Secrets that have been opened since then stay open."), stacklevel=2)
        return written

    def retype(
        self,
        *value: object,
        entry: int | None = None,
        reason: str = "mistyped",
        key: str | None = None,
    ) -> Written:
        """Puts right the die or card that was typed in at that entry, or else the latest."""
        written = self._submit(commands.Retype(spoken_answer(value), reason, entry), key, None)
        for line in written.lines:
            if line.event and line.kind == "campaign.rewound":
                after = self.log(line.event["mistyped"], line.n)
                if later := [each.n for each in after if each.kind in _DECISIONS]:
                    undone = f"Later orders and corrections are undone too: {entries_named(later)}."
                    back = f" To bring them back, rewind to entry {line.n - 1}."
                    warn(Advice(undone + back * (not self.at(line.n - 1).waiting)), stacklevel=2)
        return written

    def correct(
        self, changes: Mapping[str, object], reason: str, *, key: str | None = None
    ) -> Written:
        """Overrides the state, as in `{"Lion.flotation": 9}`. It warns of any rule broken."""
        written = self._submit(commands.Override(dict(changes), reason), key, None)
        for line in written.lines:
            for breach in (line.event or {}).get("breaches", ()):
                warn(
                    Advice(f"This is against the rules, and has been allowed: {breach}"),
                    stacklevel=2,
                )
        return written

    def amend(
        self,
        changes: Mapping[str, object],
        reason: str,
        *,
        tables: Mapping[str, str | Path] | None = None,
        key: str | None = None,
    ) -> Written:
        """Changes house rules from here on, as in `{"house.moves": 8}`, or whole `tables`."""
        from decklog.importers import scenarios

        system = self._log.view(self._seat).game.current.system
        files = {name: expanded(file) for name, file in (tables or {}).items()}
        every = {**changes, **scenarios.table_settings(system, files)}
        return self._submit(commands.Amend(every, reason), key, None)

    def consent(self, *, agree: bool = True, key: str | None = None) -> Written:
        """Answers the request that is waiting, or withdraws one's own."""
        return self._submit(commands.Consent(agree), key, None)
