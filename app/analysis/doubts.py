"""Keeps the audit's findings on second throws, so that a dispute sheet need not read the log."""

from array import array
from pathlib import Path

from decklog.audit import second_throws
from decklog.audit.second_throws import SecondThrows
from decklog.domain.log import events
from decklog.domain.log.entries import heading, read_event
from decklog.projections.projection import Projection
from decklog.store.code_version import code_version
from decklog.store.projection_tables import ProjectionTable

_THROWS, _REASON = "throws", "reason"
_OWN_CODE = (Path(__file__).parent, Path(second_throws.__file__).parent)


class Doubts(Projection[SecondThrows]):
    """Each batch's throws are filed under its last entry, and read back only for a rewind."""

    title = "second throws"
    state_type = SecondThrows

    def about(self, n: int) -> tuple[str, int]:
        """Returns any reason to think that a throw is a second one, and the log's `doubt_from`."""
        return self.read(
            lambda t, found: ("".join(t.between(_REASON, str, n, n)), found.doubt_from)
        )

    def revisions(self, n: int) -> tuple[int, ...]:
        """The findings also depend on code that other projections do not."""
        return (int(code_version(type(self), *_OWN_CODE), 16),)

    def advance(
        self, table: ProjectionTable, state: SecondThrows, after: int, through: int
    ) -> SecondThrows:
        state.throws = _throws_from(table, after)
        recalled = len(state.throws)
        for entry in self.entries(after, through):
            event = read_event(entry) if heading(entry).kind in events.CORE_KINDS else None
            if isinstance(event, events.CampaignRewound) and event.to < after:
                earlier = _throws_from(table, event.to)
                state.throws[:recalled], recalled = earlier, len(earlier)
            state.note(entry, event)
        if new := state.throws[recalled:]:
            table.put(_THROWS, through, new.tolist())
        # A secret throw is announced by the entry before it, so one may belong to the next batch.
        for n in [n for n in state.reasons if n <= through]:
            table.put(_REASON, n, state.reasons.pop(n))
        return state


def _throws_from(table: ProjectionTable, first: int) -> "array[int]":
    """Returns the throws that have been filed from an entry on, with maybe some earlier ones."""
    return array("q", (n for batch in table.between(_THROWS, list[int], first) for n in batch))
