"""The dispute sheet: all that there is to say about one roll, card or result."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from decklog.domain.chance.likelihood import TableRow
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Modifier
from decklog.domain.scene import Scene, Sheet
from decklog.inquiry.charted import Difference
from decklog.inquiry.presenting import Presentable, exactly, one_in, per_cent
from decklog.inquiry.proof import Step
from decklog.render.document import Block, Document, Drawing, Grid, Heading, Text

_MOST_CHANGES = 30


class Citation(Frozen):
    """`origin` is `published`, `parent`, `ruling` or `house`."""

    origin: str
    text: str


_ORIGINS = {
    "published": "Published",
    "parent": "From the parent game",
    "ruling": "Decklog's ruling",
    "house": "Decklog's house rule",
}


class Explanation(Presentable, kw_only=True):
    """For a result, `roll` is the throw or card that led to it. With none, `rule` is blank.

    `sound` says whether every step of the `proof` came out.
    """

    campaign: str
    n: int
    text: str
    time: str
    situation: str
    order: str = ""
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
    changes: tuple[Difference, ...] = ()
    order_changes: tuple[Difference, ...] = ()
    source: str = ""
    proof: tuple[Step, ...] = ()
    sound: bool = True
    proved: tuple[str, ...] = ()
    not_proved: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    scenes: tuple[Scene, ...] = ()

    def data(self) -> dict[str, Any]:
        data = Presentable.data(self.but(scenes=()))
        del data["scenes"]
        rows = (dict(zip(TableRow._fields, row, strict=True)) for row in data["table"])
        changes = {
            key: [c._asdict() for c in getattr(self, key)] for key in ("changes", "order_changes")
        }
        return data | {"table": list(rows)} | changes

    def document(self) -> Document:
        blocks = (*self._summary(), *self._rule(), *self._odds(), *self._effects(), *self._proof())
        return Document(f"{self.campaign}, entry {self.n}", blocks)

    def _summary(self) -> Iterator[Block]:
        yield Text(self.text, "lead")
        if not self.sound:
            yield Text("A step of the proof below FAILS. Run decklog verify.", "alarm")
        yield from (Text(remark, "alarm") for remark in self.remarks)
        yield Heading("Who ordered what")
        yield Text(
            f"{self.situation} Recorded at {self.time.replace('T', ' ').replace('Z', ' UTC')}."
        )
        yield Text(self.order or "No order of the game led to this entry.")
        if self.roll not in (None, self.n):
            yield Text(f"It follows from entry {self.roll}. {self.thrown}")

    def _rule(self) -> Iterator[Block]:
        if self.rule:
            yield Heading("The rule")
            yield Text(f"{self.title} ({self.rule})" if self.title else self.rule)
            yield from (Text(f"{_ORIGINS[c.origin]}: {c.text}") for c in self.citations)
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
            sheet = Sheet("For each die" * self.each_die, (score, "Means", "Chance", "About"), rows)
            yield Grid(sheet, tuple(i for i, row in enumerate(self.table) if row.hits))
        if not self.odds:
            yield Text("There are too many dice here to count every outcome.")
            return
        if self.each_die or len(self.odds) != len(self.table):
            every = tuple((label, exactly(p), per_cent(p)) for label, p in self.odds.items())
            marked = tuple(i for i, label in enumerate(self.odds) if label == self.outcome)
            yield Grid(Sheet("Every outcome", ("Outcome", "Chance", "About"), every), marked)
        if chance := self.odds.get(self.outcome):
            odds = one_in(chance) if 4 * chance <= 1 else per_cent(chance)
            yield Text(f"What came up had a chance of {odds}.")

    def _effects(self) -> Iterator[Block]:
        yield Heading("Before and after")
        yield from map(Text, self.results)
        changes = self.changes or self.order_changes
        if not self.changes:
            whole = " The whole order changed these:" * bool(changes)
            yield Text(f"By itself it changed nothing on the record sheets.{whole}")
        if changes:
            yield Grid(Sheet("", ("Of", "What", "Before", "After"), changes[:_MOST_CHANGES]))
        if more := len(changes[_MOST_CHANGES:]):
            yield Text(f"And {more} more changes.")
        yield from map(Drawing, self.scenes, ("Before", "After"))

    def _proof(self) -> Iterator[Block]:
        yield Heading("Where it came from")
        for number, step in enumerate(self.proof, start=1):
            yield Text(f"{number}. {step.claim} {'Checked.' if step.holds else 'THIS FAILS.'}")
            yield from (Text(line, "working") for line in step.working)
        yield Heading("What that shows")
        yield from (Text(f"Established: {claim}") for claim in self.proved if self.sound)
        yield from (Text(f"Not established: {claim}") for claim in self.not_proved)
        yield Text("To check this on your own machine, ask for an export of the log, and run:")
        yield Text(f"decklog explain FILE {self.n}", "working")
