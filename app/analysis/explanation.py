"""The dispute sheet: all that there is to say about one roll, card or result."""

import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from decklog.analysis.proof import ProofStep
from decklog.analysis.results import Presentable, exactly, one_in, per_cent
from decklog.analysis.sheet_changes import Difference
from decklog.domain.chance.likelihood import TableRow
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Modifier
from decklog.domain.scene import Scene, Sheet
from decklog.render.document import Block, Document, Drawing, Grid, Heading, Paragraph

_MOST_CAUSES = 60
_MOST_RESULTS = 12
_MOST_CHANGES = 30


class Citation(Frozen):
    """`origin` is `published`, `parent`, `ruling` or `house`."""

    origin: str
    text: str


ORIGINS = {
    "published": "Published",
    "parent": "From the parent game",
    "ruling": "Decklog's ruling",
    "house": "Decklog's house rule",
}


class Cause(Frozen):
    """An entry that led to the one on the sheet, with the `order` that was running at the time."""

    n: int
    kind: str
    text: str
    order: str
    remark: str = ""


class Explanation(Presentable, kw_only=True):
    """`chain` is all that led to the entry, and `roll` is the throw or card that decided it.

    With no `roll`, `rule` is blank, and for a result the `reason` says why there is none. With one,
    it may give a ruling that also led to the result.

    `order` is the one that set it going. If another was running at the time, that is `during`.

    It is not `traced` if the rule set declares no causes. Then `nearby` has the throws before a
    result in the same order, or the results after a throw.

    `sound` says whether every step of the `proof` came out.
    """

    campaign: str
    n: int
    text: str
    time: str
    situation: str
    order: str = ""
    during: str = ""
    chain: tuple[Cause, ...] = ()
    reason: str = ""
    partly_hidden: bool = False
    traced: bool = True
    nearby: tuple[str, ...] = ()
    roll: int | None = None
    thrown: str = ""
    rule: str = ""
    title: str = ""
    purpose: str = ""
    citations: tuple[Citation, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    table: tuple[TableRow, ...] = ()
    each_die: bool = False
    odds: dict[str, Fraction] = {}
    outcome: str = ""
    results: tuple[str, ...] = ()
    later_results: tuple[str, ...] = ()
    changes: tuple[Difference, ...] = ()
    order_changes: tuple[Difference, ...] = ()
    source: str = ""
    proof: tuple[ProofStep, ...] = ()
    sound: bool = True
    proved: tuple[str, ...] = ()
    not_proved: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    scenes: tuple[Scene, ...] = ()

    def data(self) -> dict[str, Any]:
        data = Presentable.data(self.but(scenes=()))
        del data["scenes"]
        for key, row in ("table", TableRow), ("changes", Difference), ("order_changes", Difference):
            data[key] = [dict(zip(row._fields, cells, strict=True)) for cells in data[key]]
        return data

    def document(self) -> Document:
        check = "To check this on your own machine, ask for an export of the log, and run:"
        command = Paragraph(check), Paragraph(f"decklog explain FILE {self.n}", "working")
        blocks = Paragraph(self.text, "lead"), *self._account(typed=True), *self._proof(), *command
        return Document(f"{self.campaign}, entry {self.n}", blocks)

    def on_screen(self) -> tuple[Document, Document]:
        """The account and the proof apart, for the console. They name no command or rule's key."""
        return Document("", tuple(self._account(typed=False))), Document("", tuple(self._proof()))

    def _account(self, *, typed: bool) -> Iterator[Block]:
        yield from self._summary(typed)
        yield from self._causes(typed)
        yield from self._rule(typed)
        yield from self._odds()
        yield from self._effects()

    def _summary(self, typed: bool) -> Iterator[Block]:
        if not self.sound:
            remedy = "Run decklog verify." if typed else "Look at the audit."
            yield Paragraph(f"A step of the proof below FAILS. {remedy}", "alarm")
        yield from (Paragraph(remark, "alarm") for remark in self.remarks)
        yield Heading("Who ordered what")
        time = self.time.replace("T", " ").replace("Z", " UTC")
        yield Paragraph(f"{self.situation} Recorded at {time}.")
        no_order = "No order that you can see" if self.partly_hidden else "No order of the game"
        yield Paragraph(self.order or f"{no_order} called for this.")
        if self.during:
            yield Paragraph(
                f"It came about while the rules were carrying out this order: {self.during}"
            )

    def _causes(self, typed: bool) -> Iterator[Block]:
        blocks: list[Block] = []
        if self.roll is not None and self.roll > self.n:
            blocks.append(Paragraph(f"It belongs to the throw at entry {self.roll}. {self.thrown}"))
        elif self.roll not in (None, self.n):
            blocks.append(Paragraph(f"The decisive throw is entry {self.roll}. {self.thrown}"))
        if self.reason:
            blocks.append(Paragraph(self.reason))
        if self.nearby and self.roll is None:
            blocks += (Paragraph("Thrown before it, in the same order:"), *_some(self.nearby))
        if any(cause.n != self.roll for cause in self.chain):
            blocks += self._chain(typed)
        if self.partly_hidden:
            blocks.append(
                Paragraph("Some entries before it are sealed, so a cause may be hidden from you.")
            )
        if blocks:
            yield from (Heading("What led to it"), *blocks)

    def _chain(self, typed: bool) -> Iterator[Block]:
        """The cells are folded here, since a terminal would not fold them."""
        shown = self.chain[-_MOST_CAUSES:]
        if left_out := len(self.chain) - len(shown):
            rest = f"With --json you get {left_out} more." if typed else f"{left_out} came before."
            yield Paragraph(f"These are the last {len(shown)}. {rest}")
        orders = [cause.order.removeprefix("Entry ") or "None." for cause in shown]
        rows = tuple(
            (
                str(cause.n),
                _folded(f"{cause.text} {cause.remark}", 54),
                "" if order == above else _folded(order, 32),
            )
            for cause, order, above in zip(shown, orders, ("", *orders), strict=False)
        )
        marked = tuple(i for i, cause in enumerate(shown) if cause.n == self.roll)
        columns = ("Entry", "What happened", "During the order")
        yield Grid(Sheet("Step by step", columns, rows), marked)

    def _rule(self, typed: bool) -> Iterator[Block]:
        if self.rule:
            yield Heading("The rule" if self.roll == self.n else f"The rule for entry {self.roll}")
            key = f" ({self.rule})" if typed else ""
            yield Paragraph(f"{self.title}{key}" if self.title else self.rule)
            yield from (Paragraph(f"{ORIGINS[c.origin]}: {c.text}") for c in self.citations)
        if rows := tuple((f"{m.value:+}", m.name or "as typed") for m in self.modifiers if m.value):
            yield Grid(Sheet("", ("Modifier", "Cause"), rows))

    def _odds(self) -> Iterator[Block]:
        if not self.rule:
            return
        yield Heading("The table and the odds")
        if self.table:
            rows = tuple(
                (r.scores, r.meaning, exactly(r.chance), per_cent(r.chance)) for r in self.table
            )
            score = "Modified score" if any(m.value for m in self.modifiers) else "Shows"
            title = "For each die" if self.each_die else ""
            sheet = Sheet(title, (score, "Means", "Chance", "About"), rows)
            yield Grid(sheet, tuple(i for i, row in enumerate(self.table) if row.hits))
        if not self.odds:
            yield Paragraph("There are too many dice here to count every outcome.")
            return
        if self.each_die or len(self.odds) != len(self.table):
            every = tuple((label, exactly(p), per_cent(p)) for label, p in self.odds.items())
            marked = tuple(i for i, label in enumerate(self.odds) if label == self.outcome)
            yield Grid(Sheet("Every outcome", ("Outcome", "Chance", "About"), every), marked)
        if chance := self.odds.get(self.outcome):
            odds = one_in(chance) if 4 * chance <= 1 else per_cent(chance)
            yield Paragraph(f"What came up had a chance of {odds}.")

    def _effects(self) -> Iterator[Block]:
        yield Heading("Before and after")
        yield from _some(self.results)
        if self.nearby and self.roll is not None:
            yield from (Paragraph("Written after it, in the same order:"), *_some(self.nearby))
        changes = self.changes or self.order_changes
        if not self.changes:
            if self.traced or self.roll is None:
                yield Paragraph("By itself it changed nothing on the record sheets.")
            if changes:
                yield Paragraph("The whole order, with everything else in it, changed these:")
        if changes:
            yield Grid(Sheet("", ("Of", "What", "Before", "After"), changes[:_MOST_CHANGES]))
        if more := len(changes[_MOST_CHANGES:]):
            yield Paragraph(f"And {more} more changes.")
        yield from map(Drawing, self.scenes, ("Before", "After"))
        if self.later_results:
            yield from (Paragraph("Later, it had a part in these:"), *_some(self.later_results))

    def _proof(self) -> Iterator[Block]:
        yield Heading("Where it came from")
        for number, step in enumerate(self.proof, start=1):
            yield Paragraph(f"{number}. {step.claim} {'Checked.' if step.holds else 'THIS FAILS.'}")
            yield from (Paragraph(line, "working") for line in step.working)
        yield Heading("What that shows")
        yield from (Paragraph(f"Established: {claim}") for claim in self.proved)
        yield from (Paragraph(f"Not established: {claim}") for claim in self.not_proved)


def _some(lines: Sequence[str]) -> Iterator[Block]:
    yield from map(Paragraph, lines[:_MOST_RESULTS])
    if more := len(lines[_MOST_RESULTS:]):
        yield Paragraph(f"And {more} more.")


def _folded(text: str, width: int) -> str:
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
