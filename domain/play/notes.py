"""What may be written in the journal, and in which lane. The host and the audit both ask here."""

from decklog.domain.campaign import CampaignState
from decklog.domain.dates import read_date
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, notes_lane
from decklog.domain.notes import Note, Notebook
from decklog.domain.play.referee import check_text

MOST_PHOTOGRAPHS = 12
"""The most photographs that one note may have."""
LONGEST_TITLE = 120
LONGEST_LINE = 300
"""The limit for a caption, a unit's name, or a passage's key."""


def own_lane(campaign: CampaignState, seat: str) -> str:
    """The most private lane in which the seat can write."""
    return OPEN if seat == PLAYER else campaign.lane_for(notes_lane(seat))


def check(event: events.Journalled, lane: str, book: Notebook, campaign: CampaignState) -> None:
    """Refuses an event that may not come next in the campaign, in that lane."""
    match event:
        case events.PassageEdited():
            _check_passage(event)
            lanes = [own_lane(campaign, event.by)]
        case events.NoteWritten():
            lanes = [OPEN, own_lane(campaign, event.by)]
        case _:
            note = own_note(book, event.note, event.by, event.player)
            _check_photographs(event, note)
            lanes = [lane_of(campaign, note)]
    if lane not in lanes:
        raise Refused(f"It does not belong in the lane {lane}.")
    if isinstance(event, events.NoteWritten | events.NoteEdited):
        _check_note(event, campaign.head)


def lane_of(campaign: CampaignState, note: Note) -> str:
    return own_lane(campaign, note.by) if note.private else OPEN


def may_change(note: Note, seat: str, player: str) -> bool:
    """Whether this is the note's author, or the umpire and the note is open.

    Players who share a seat are told apart by the names on their tokens, where both have one.
    """
    is_author = seat == note.by and (player == note.player or not (player and note.player))
    return is_author or (seat == UMPIRE and not note.private)


def own_note(book: Notebook, n: int, seat: str, player: str) -> Note:
    """The note at entry `n`, if the seat may change it. Others' private notes seem not to exist."""
    note = book.notes.get(n)
    if note is None or (note.private and seat not in (note.by, UMPIRE)):
        raise Refused(f"There is no note at entry {n} that you can change.")
    if not may_change(note, seat, player):
        others = "" if note.private else " or the umpire"
        raise Refused(f"Only its author, {note.player or note.by},{others} may change note {n}.")
    return note


def check_tie(campaign: CampaignState, tied: Entry, seat: str, lane: str) -> None:
    """Refuses to tie a note to an entry that any of the note's readers could not read."""
    if not campaign.discloses(tied, seat):
        raise Refused(f"Entry {tied.n} is sealed from you, so no note of yours can be tied to it.")
    if lane == OPEN and not campaign.discloses(tied, PLAYER):
        raise Refused(f"Entry {tied.n} is secret, so only a private note can be tied to it.")


def _check_note(event: events.NoteWritten | events.NoteEdited, head: int) -> None:
    if event.text:
        check_text(event.text, "note")
    if event.date and read_date(event.date) != event.date:
        raise BadInput(f"A note's date is written as {read_date(event.date)}.")
    _check_line(event.unit, "unit's name", LONGEST_LINE)
    for n in (event.entry, event.battle):
        if not 0 <= n <= head:
            raise BadInput(f"There is no entry {n}: this log runs from 1 to {head}.")


def _check_photographs(event: events.NoteChanged, note: Note) -> None:
    held = [photograph.n for photograph in note.photographs]
    match event:
        case events.PhotographAdded(caption=caption):
            _check_line(caption, "caption", LONGEST_LINE)
            if len(held) >= MOST_PHOTOGRAPHS:
                raise too_many_photographs()
        case events.PhotographRemoved(photograph=n) if n not in held:
            raise Refused(f"Note {note.n} has no photograph {n}.")


def too_many_photographs() -> BadInput:
    return BadInput(f"A note may have {MOST_PHOTOGRAPHS} photographs. Put the rest in another.")


def _check_passage(event: events.PassageEdited) -> None:
    if not event.key.strip():
        raise BadInput("Say which passage is to be changed.")
    _check_line(event.key, "passage's key", LONGEST_LINE)
    if event.alteration == "retitle":
        check_text(event.text, "title")
        _check_line(event.text, "title", LONGEST_TITLE)
    elif event.alteration == "rewrite":
        check_text(event.text, "passage")
    elif event.text:
        raise BadInput(f"To {event.alteration} a passage takes no text.")


def _check_line(text: str, what: str, longest: int) -> None:
    if len(text) > longest or "".join(text.splitlines()) != text:
        raise BadInput(f"A {what} is one line of at most {longest} characters.")
