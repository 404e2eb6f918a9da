"""Weaves a player's notes into the story, and applies the edits made to Decklog's words.

An edit covers the play that there was when it was made. What has happened since is still told.
"""

import re
from collections.abc import Iterable, Sequence

from decklog.domain.notes import Edit, Note
from decklog.domain.story.parts import Chapter, Passage
from decklog.story.composing import index_of, with_passages


def with_notes(chapters: Sequence[Chapter], notes: Iterable[Note]) -> list[Chapter]:
    """A note on a battle closes its first chapter. Any other goes where it was written or tied."""

    def place(note: Note) -> int:
        return note.entry or (note.battle and chapters[index_of(chapters, note.battle)].last)

    passages = (Passage(place(note) or note.n, key=key_of(note), note=note) for note in notes)
    return with_passages(chapters, passages)


def key_of(note: Note) -> str:
    return f"n{note.n}"


def entry_in(key: str) -> int:
    """The entry that a key is named after, or 0."""
    number = re.search(r"[0-9]{1,12}", key)
    return int(number[0]) if number else 0


def edited(passage: Passage, edits: Iterable[Edit]) -> Passage:
    return _passage(passage, standing(edits).get(passage.key, {}))


def with_edits(chapters: Sequence[Chapter], edits: Iterable[Edit]) -> list[Chapter]:
    changes_by_key = standing(edits)
    changed = [_chapter(chapter, changes_by_key) for chapter in chapters]
    known = {key for chapter in chapters for key in chapter.keys}
    orphans = (_orphan(changes) for key, changes in changes_by_key.items() if key not in known)
    changed = with_passages(changed, filter(None, orphans))
    hidden = {key for key, changes in changes_by_key.items() if "hide" in changes}
    wordless = {chapter.key for chapter in chapters if not chapter.passages} - hidden
    return [chapter for chapter in changed if chapter.passages or chapter.key in wordless]


Changes = dict[str, Edit]
"""The edits in force for one key, by their kind."""


def standing(edits: Iterable[Edit]) -> dict[str, Changes]:
    """The edits that are in force, by key. Any later edit brings a hidden passage back."""
    found: dict[str, Changes] = {}
    for edit in edits:
        kept = {how: each for how, each in found.pop(edit.key, {}).items() if how != "hide"}
        if edit.alteration != "restore":
            found[edit.key] = kept | {edit.alteration: edit}
    return found


def _chapter(chapter: Chapter, by_key: dict[str, Changes]) -> Chapter:
    changes = by_key.get(chapter.key, {})
    passages = [_passage(p, by_key.get(p.key, {})) for p in chapter.passages]
    if edit := changes.get("hide"):
        passages = [p if p.note else _since(edit, p) for p in passages]
    elif edit := changes.get("rewrite"):
        whole = Passage(chapter.first, tuple(chapter.sentences()), key=chapter.key)
        own = _rewritten(edit, whole).but(sentences=())
        passages = [own, *(p if p.note else _since(edit, p) for p in passages)]
    title = changes["retitle"].text if "retitle" in changes else chapter.title
    kept = tuple(p for p in passages if p.sentences or p.rewritten or p.note)
    return chapter.but(title=title, passages=kept)


def _passage(passage: Passage, changes: Changes) -> Passage:
    if edit := changes.get("retitle"):
        passage = passage.but(title=edit.text)
    if edit := changes.get("hide"):
        return _since(edit, passage)
    return _rewritten(changes["rewrite"], passage) if "rewrite" in changes else passage


def _since(edit: Edit, passage: Passage) -> Passage:
    """What is left of a passage without all that it had when the edit was made."""
    later = tuple(told for told in passage.sentences if told.n > edit.n)
    if passage.note and passage.note.n < edit.n:
        passage = passage.but(note=None)
    if passage.stands_for and passage.stands_for[-1] < edit.n:
        passage = passage.but(rewritten="", stands_for=())
    return passage.but(sentences=later)


def _rewritten(edit: Edit, passage: Passage) -> Passage:
    replaced = {n for told in passage.sentences if told.n < edit.n for n in told.entries}
    return _since(edit, passage).but(rewritten=edit.text, stands_for=(*sorted(replaced), edit.n))


def _orphan(changes: Changes) -> Passage | None:
    """Keeps a rewritten text whose passage has gone, through a rewind or a new release."""
    edit = changes.get("rewrite")
    if not (edit and (first := entry_in(edit.key))) or "hide" in changes:
        return None
    return _rewritten(edit, Passage(first, key=edit.key))
