"""The journal's entries are held to the same rules as when they were written."""

from decklog.audit.findings import Fault
from decklog.domain.errors import DecklogError
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.notes import Notebook
from decklog.domain.play import notes
from decklog.domain.play.views import Views
from decklog.service import note_commands


class NotesCheck:
    def __init__(self) -> None:
        self._book = Notebook()

    def check(self, entry: Entry, event: events.Journalled, views: Views) -> None:
        if event.cause or event.by not in views.seats():
            raise Fault(f"No seat in this game could have written this {event.kind}.")
        try:
            notes.check(event, entry.lane, self._book, views.whole)
            if isinstance(event, events.PhotographAdded):
                note_commands.check_photograph(event.jpeg)
                event = event.but(jpeg=b"")  # Or a long audit would hold every one in memory.
        except DecklogError as refusal:
            raise Fault(f"The journal refuses this {event.kind}. {refusal}") from None
        self._book.add(entry.n, entry.lane, event)
