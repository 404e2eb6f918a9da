"""The journal's entries in plain words, for the log."""

from collections.abc import Iterable

from decklog.domain.log import events
from decklog.domain.log.lanes import OPEN, PLAYER
from decklog.domain.narration.corrections import party
from decklog.domain.system import Telling, Weight
from decklog.domain.words import sentence

_ALTERED = {"retitle": "retitled", "rewrite": "rewritten", "hide": "hidden", "restore": "restored"}


def in_words(event: events.Journalled, lane: str) -> Telling:
    if isinstance(event, events.PassageEdited):
        verb = _ALTERED[event.alteration]
        return Telling(f"A part of the story, {event.key}, is {verb} by {party(event.by)}.")
    writer = event.player or event.by
    by = "" if writer == PLAYER else f" by {writer}"
    label = "Note" if lane == OPEN else "Private note"
    match event:
        case events.NoteWritten():
            return Telling(f"{label}{by}{_saying(event.text)}", Weight.NEWS)
        case events.NoteEdited():
            return Telling(f"{label} {event.note}, as edited{by}{_saying(event.text)}", Weight.NEWS)
        case events.PhotographAdded():
            text = f"A photograph for note {event.note}{_saying(event.caption)}"
        case events.PhotographRemoved():
            text = f"Photograph {event.photograph} is removed from note {event.note}{by}."
        case _:
            text = f"{label} {event.note} is withdrawn{by}."
    return Telling(text, Weight.RESULT)


def superseded(n: int, kind: str, note: int, later: Iterable[events.NoteChanged]) -> str:
    """What is told in place of entry `n`, of that note, if one of the `later` changes undoes it."""
    is_photograph, fate = kind == "photograph.added", ""
    for change in (change for change in later if change.note == note):
        match change:
            case events.NoteWithdrawn():
                fate = "withdrawn"
            case events.NoteEdited() if not is_photograph:
                fate = "edited"
            case events.PhotographRemoved() if change.photograph == n:
                fate = "removed"
    return fate and sentence(f"A {'photograph' if is_photograph else 'note'}, since {fate}")


def _saying(text: str) -> str:
    return f": {text}" if text else "."
