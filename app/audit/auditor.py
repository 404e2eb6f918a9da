"""Takes a log through every check, an entry at a time, and says what has been proved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from decklog.audit.chain import ChainCheck
from decklog.audit.dice import DiceCheck
from decklog.audit.findings import Audit, Fault, Findings, StretchAudit
from decklog.audit.remarks import Remarks
from decklog.audit.rules import RulesCheck
from decklog.audit.second_throws import SecondThrows
from decklog.audit.stretch import Stretch
from decklog.domain.errors import BadEntry, DecklogError
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.lanes import OPEN, PLAYER
from decklog.domain.log.receipts import Receipt
from decklog.domain.system import Systems
from decklog.projections.disclosed_log import DisclosedLog
from decklog.store.rows import DamagedRow

_CORRECTIONS = ("campaign.rewound", "state.corrected", "rules.amended", "by hand")
_UNRECEIPTED = (
    "that its owner did not look ahead, cut off the end, or rebuild the whole log. "
    "A receipt held by someone else would rule out the last two."
)

Reader = Callable[[], Iterable[Entry]]


class _Unforeseen(BaseException):
    """A rewind has been met, and the state at its target was not kept."""


def audit(read: Reader, systems: Systems, receipts: Sequence[Receipt] = ()) -> Audit:
    """Checks a log. One with a rewind is read three times, so that little is held in memory."""
    try:
        return _Auditor(systems, receipts, None).audit(read())
    except _Unforeseen:
        return _Auditor(systems, receipts, _rewind_targets(read())).audit(read())


def audit_stretch(log: DisclosedLog, seat: str, first: int, last: int) -> StretchAudit:
    """Checks the whole orders that include those entries, and takes the rest on trust."""
    stretch = Stretch(log, seat, first, last)
    auditor = _StretchAuditor(log.systems, (), _rewind_targets(stretch))
    found = auditor.audit(auditor.entries_of(stretch))
    found = found.but(entries=stretch.last - stretch.first + 1)
    return StretchAudit(*msgspec.structs.astuple(found), first=stretch.first, last=stretch.last)


def _rewind_targets(entries: Iterable[Entry]) -> frozenset[int]:
    targets = set()
    with suppress(DecklogError, msgspec.DecodeError):  # The audit will come to the same entry.
        for entry in entries:
            if heading(entry).kind == "campaign.rewound":
                targets.add(getattr(read_event(entry), "to", 0))
    return frozenset(targets)


class _Auditor:
    _consistent = "the log is consistent, and its fair dice follow from the commitments."

    def __init__(
        self, systems: Systems, receipts: Sequence[Receipt], targets: frozenset[int] | None
    ) -> None:
        self._findings = Findings()
        self._targets = targets
        self._remarks = Remarks(self._findings)
        self._second_throws = SecondThrows()
        self._systems = systems
        self._receipts = receipts
        self._links = dict.fromkeys((receipt.n for receipt in receipts), "")
        self._chain = ChainCheck(self._findings)
        self._dice: DiceCheck | None = None
        self._rules: RulesCheck | None = None

    def audit(self, entries: Iterable[Entry]) -> Audit:
        try:
            for entry in entries:
                self._check(entry)
            self._finish()
        except BadEntry as fault:
            self._findings.fail(fault.n, fault.why)
        except DamagedRow as fault:
            self._findings.fail(fault.number, fault)
        return self._verdict()

    def _check(self, entry: Entry) -> None:
        try:
            event = self._chain.check(entry)
        except BadEntry:
            raise
        except (Fault, DecklogError) as fault:
            raise BadEntry(entry.n, str(fault)) from None
        if entry.n in self._links:
            self._links[entry.n] = entry.link
        if isinstance(event, events.CampaignStarted):
            self._dice = DiceCheck(self._findings, event)
        if isinstance(event, events.CampaignRewound) and self._targets is None:
            raise _Unforeseen
        if entry.is_sealed and entry.lane == OPEN:
            self._rules = None  # The game cannot be followed, and honest entries would be blamed.
        self._remarks.note(entry, event)
        self._second_throws.note(entry, event)
        assert self._dice is not None
        self._dice.check(entry, event)
        self._apply_rules(entry, event)

    def _finish(self) -> None:
        if self._dice is None:
            raise BadEntry(1, "There is none: the log is empty.")
        self._dice.finish()
        self._remark_on_the_whole()
        self._apply_rules(None, None)
        for n in self._findings.empty_throws:
            self._findings.fail(n, "It is a throw of no dice, which no rule is shown to call for.")
        for receipt in self._receipts:
            if why := self._objection(receipt, self._dice.keepers.host_keys):
                self._findings.fail(receipt.n, why)

    def _remark_on_the_whole(self) -> None:
        self._remarks.finish()
        self._findings.remarks += self._second_throws.remarks()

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
                self._findings.count["not rerun"] += 1
        except Exception as fault:
            self._rules = None
            why = f"The game cannot follow it: {fault}"
            self._findings.fail(self._chain.n, fault.why if isinstance(fault, BadEntry) else why)

    def _rules_for(self, entry: Entry, started: events.CampaignStarted) -> RulesCheck | None:
        if started.scenario is None and not started.system:
            self._findings.remarks.append("The log has no game in it, so no rule was run again.")
            return None
        return RulesCheck(self._findings, entry, self._systems, self._targets or frozenset())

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

    def _verdict(self) -> Audit:
        findings, started = self._findings, self._chain.started
        listed = findings.listed
        practice = started is not None and started.practice
        proved, not_proved = ([], []) if findings.problems else self._strength(practice)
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
            proved=tuple(proved),
            not_proved=tuple(not_proved),
            typed_in=tuple(listed["typed"]),
            undone=tuple(sorted(set(listed["undone"]))),
            rewinds=tuple(listed["campaign.rewound"]),
            overrides=tuple(listed["state.corrected"]),
            amendments=tuple(listed["rules.amended"]),
            keeper_changes=tuple(sorted(listed["keeper.joined"] + listed["keeper.left"])[1:]),
            cancelled=tuple(request.n for request in self._second_throws.cancelled),
            second_throws=tuple(self._second_throws.reasons),
            by_hand=tuple(listed["by hand"]),
        )

    def _strength(self, practice: bool) -> tuple[list[str], list[str]]:
        """What a log that passes has proved, and what it has not."""
        proved = [self._consistent]
        if practice:
            doubts = ["anything about luck: anyone can foresee practice dice, or sign for them."]
        elif self._receipts:
            n = max(receipt.n for receipt in self._receipts)
            proved.append(f"entries 1 to {n} have not changed since the receipt was received.")
            doubts = ["that the host did not look ahead.", f"anything after entry {n}."]
        else:
            doubts = [_UNRECEIPTED]
        if not practice:
            by_witnesses, beyond_witnesses = self._strength_of_witnesses()
            proved += by_witnesses
            doubts += beyond_witnesses
            doubts += self._dice.doubts_of_witnesses() if self._dice else []
        if self._findings.count["sealed"]:
            doubts.append("the dice in sealed entries, until they are opened.")
        if self._findings.listed["from hands"]:
            claim = "each card that was played or discarded from a secret hand was in that hand"
            if self._findings.count["hands unseen"]:
                doubts.append(f"that {claim}, until the campaign ends.")
            elif self._rules:
                proved.append(f"{claim}.")
        if self._findings.count["table"]:
            doubts.append("that a die or card which was typed in really showed that.")
        if any(self._findings.listed[kind] for kind in _CORRECTIONS):
            doubts.append("who made each correction, or why: that is the host's word.")
        return proved, doubts

    def _strength_of_witnesses(self) -> tuple[list[str], list[str]]:
        return self._second_throws.strength()


class _StretchAuditor(_Auditor):
    """Makes the same checks, and says nothing that would need the rest of the log."""

    _consistent = "these entries are consistent, and their fair dice follow from the commitments."

    def entries_of(self, stretch: Stretch) -> Iterator[Entry]:
        """Yields entry 1, which sets up the checks, and then skips them to the stretch."""
        if stretch.first > 1:
            yield stretch.entry(1)
            assert self._dice is not None
            self._chain.skip_to(stretch.entry(stretch.first - 1))
            self._remarks.skip_to(stretch.view(PLAYER))
            self._dice.skip_to(stretch)
            if self._rules:
                self._rules.skip_to(stretch)
        yield from stretch

    def _remark_on_the_whole(self) -> None:
        """Later entries may settle a dispute, and earlier ones explain a witness's report."""
        self._second_throws = SecondThrows()

    def _strength_of_witnesses(self) -> tuple[list[str], list[str]]:
        return [], ["what any witness rules out, or that no throw was made twice."]
