"""Takes a log through every check, an entry at a time, and says what has been proved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from decklog.audit.chain import ChainCheck
from decklog.audit.dice import DiceCheck
from decklog.audit.findings import Audit, Findings
from decklog.audit.remarks import Remarks
from decklog.audit.rules import RulesCheck
from decklog.audit.second_throws import SecondThrows
from decklog.domain.errors import BadEntry, DecklogError
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.lanes import OPEN
from decklog.domain.log.receipts import Receipt
from decklog.domain.system import Systems
from decklog.store.rows import DamagedRow

_CORRECTIONS = ("campaign.rewound", "state.corrected", "rules.amended")

Reader = Callable[[], Iterable[Entry]]


class _Unforeseen(BaseException):
    """A rewind has been met, and the state at its target was not kept."""


def audit(read: Reader, systems: Systems, receipts: Sequence[Receipt] = ()) -> Audit:
    """A log with a rewind is read three times, so that little of it need be held."""
    try:
        return _audit(read(), _Auditor(systems, receipts, None))
    except _Unforeseen:
        return _audit(read(), _Auditor(systems, receipts, _rewind_targets(read())))


def _rewind_targets(entries: Iterable[Entry]) -> frozenset[int]:
    targets = set()
    with suppress(DecklogError, msgspec.DecodeError):  # The audit will come to the same entry.
        for entry in entries:
            if heading(entry).kind == "campaign.rewound":
                targets.add(getattr(read_event(entry), "to", 0))
    return frozenset(targets)


def _audit(entries: Iterable[Entry], auditor: "_Auditor") -> Audit:
    try:
        for entry in entries:
            auditor.check(entry)
        auditor.finish()
    except BadEntry as fault:
        auditor.findings.fail(fault.n, fault.why)
    except DamagedRow as fault:
        auditor.findings.fail(fault.number, fault)
    return auditor.verdict()


class _Auditor:
    def __init__(
        self, systems: Systems, receipts: Sequence[Receipt], targets: frozenset[int] | None
    ) -> None:
        self.findings = Findings()
        self._targets = targets
        self._listing = Remarks(self.findings)
        self._second_throws = SecondThrows()
        self._systems = systems
        self._receipts = receipts
        self._links = dict.fromkeys((receipt.n for receipt in receipts), "")
        self._chain = ChainCheck(self.findings)
        self._dice: DiceCheck | None = None
        self._rules: RulesCheck | None = None

    def check(self, entry: Entry) -> None:
        try:
            event = self._chain.check(entry)
        except BadEntry:
            raise
        except DecklogError as fault:
            raise BadEntry(entry.n, str(fault)) from None
        if entry.n in self._links:
            self._links[entry.n] = entry.link
        if isinstance(event, events.CampaignStarted):
            self._dice = DiceCheck(self.findings, event)
        if isinstance(event, events.CampaignRewound) and self._targets is None:
            raise _Unforeseen
        if entry.is_sealed and entry.lane == OPEN:
            self._rules = None  # The game cannot be followed, and honest entries would be blamed.
        self._listing.note(entry, event)
        self._second_throws.note(entry, event)
        assert self._dice is not None
        self._dice.check(entry, event)
        self._apply_rules(entry, event)

    def finish(self) -> None:
        if self._dice is None:
            raise BadEntry(1, "There is none: the log is empty.")
        self._dice.finish()
        self._listing.finish()
        self.findings.remarks += self._second_throws.remarks()
        self._apply_rules(None, None)
        for n in self.findings.empty_throws:
            self.findings.fail(n, "It is a throw of no dice, which no rule is shown to call for.")
        for receipt in self._receipts:
            if why := self._objection(receipt, self._dice.keepers.host_keys):
                self.findings.fail(receipt.n, why)

    def _apply_rules(self, entry: Entry | None, event: events.Event | None) -> None:
        """A forged fact can break a system in any way, so whatever is raised is a finding."""
        try:
            if entry and isinstance(event, events.CampaignStarted):
                self._rules = self._rules_for(entry, event)
            elif self._rules and entry:
                self._rules.check(entry, event)
            elif self._rules:
                self._rules.finish()
            elif isinstance(event, events.OrderGiven):
                self.findings.count["not rerun"] += 1
        except Exception as fault:
            self._rules = None
            why = (
                fault.why if isinstance(fault, BadEntry) else f"The game cannot follow it: {fault}"
            )
            self.findings.fail(self._chain.n, why)

    def _rules_for(self, entry: Entry, started: events.CampaignStarted) -> RulesCheck | None:
        if started.scenario is None and not started.system:
            self.findings.remarks.append("The log has no game in it, so no rule was run again.")
            return None
        return RulesCheck(self.findings, entry, self._systems, self._targets or frozenset())

    def _objection(self, receipt: Receipt, host_keys: set[str]) -> str | None:
        assert self._chain.started is not None
        if not receipt.is_genuine():
            return "The receipt for it has been altered, or wrongly copied: its signature is false."
        if receipt.campaign != self._chain.started.campaign:
            return "The receipt for it belongs to another campaign."
        if receipt.key not in host_keys:
            return "The receipt for it was not signed by any host that this log has had."
        if receipt.n > self._chain.n:
            return f"A receipt covers it, but the log has been cut short at entry {self._chain.n}."
        if self._links[receipt.n] != receipt.link:
            return "Its link is not the one on the receipt: the log has been rewritten by here."
        return None

    def verdict(self) -> Audit:
        findings, started = self.findings, self._chain.started
        listed = findings.listed
        practice = started is not None and started.practice
        strength = [] if findings.problems else list(self._strength(practice))
        return Audit(
            ok=not findings.problems,
            problems=tuple(findings.problems[n] for n in sorted(findings.problems)),
            entries=self._chain.n,
            sealed=findings.count["sealed"],
            fair=findings.count["fair"],
            typed=findings.count["table"],
            rerun=findings.count["rerun"],
            not_rerun=findings.count["not rerun"],
            practice=practice,
            remarks=tuple(findings.remarks),
            proved=tuple(proved for proved, _ in strength if proved),
            not_proved=tuple(doubt for _, doubt in strength if doubt),
            typed_in=tuple(listed["typed"]),
            undone=tuple(sorted(set(listed["undone"]))),
            rewinds=tuple(listed["campaign.rewound"]),
            overrides=tuple(listed["state.corrected"]),
            amendments=tuple(listed["rules.amended"]),
            keeper_changes=tuple(sorted(listed["keeper.joined"] + listed["keeper.left"])[1:]),
            cancelled=tuple(request.n for request in self._second_throws.cancelled),
            second_throws=tuple(self._second_throws.reasons),
        )

    def _strength(self, practice: bool) -> Iterator[tuple[str, str]]:
        """Pairs of what is proved and what is not."""
        count = self.findings.count
        consistent = "the log is consistent, and its fair dice follow from the commitments."
        if practice:
            yield (
                consistent,
                "anything about luck: anyone can foresee practice dice, or sign for them.",
            )
        elif self._receipts:
            n = max(receipt.n for receipt in self._receipts)
            yield consistent, "that the host did not look ahead."
            yield (
                f"entries 1 to {n} have not changed since the receipt was received.",
                f"anything after entry {n}.",
            )
        else:
            yield (
                consistent,
                (
                    "that its owner did not look ahead, cut off the end, or rebuild the whole log. "
                    "A receipt held by someone else would rule out the last two."
                ),
            )
        if not practice:
            yield from self._second_throws.strength()
        if count["sealed"]:
            yield "", "the dice in sealed entries, until they are opened."
        if count["table"]:
            yield "", "that a die or card which was typed in really showed that."
        if any(self.findings.listed[kind] for kind in _CORRECTIONS):
            yield "", "who made each correction, or why: that is the host's word."
