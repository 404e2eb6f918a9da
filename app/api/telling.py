"""The part of the handle that tells the story, and lets the player change it."""

from warnings import warn

from decklog.api.results import Written
from decklog.api.seat import Seat
from decklog.domain.errors import Advice, NotFound
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.notes import Alteration
from decklog.service import commands
from decklog.story.reading import Reading
from decklog.story.story import SUMMARY, Story, has_passage, tell

_OPENED_AT_THE_END = (
    "Every player will be able to read this when the campaign ends. It was begun with "
    "Decklog 0.1.0, which keeps the umpire's private writing with the secrets of the game."
)


class Telling(Seat):
    """A `passage` is the key that `story` shows before a chapter or a paragraph."""

    _told: tuple[int, frozenset[str]] = (0, frozenset())
    """The keys of the story last told, and the head at which they hold."""

    def story(self, *, hindsight: bool | None = None) -> Story:
        """The narrative alone. With `hindsight` it is as it really was, once that may be known."""
        reading = Reading(self._log, self._seat, hindsight=hindsight)
        story = tell(self._log, reading)
        self._told = reading.last, story.keys
        return story

    def retitle(self, passage: str | int, title: str, *, key: str | None = None) -> Written:
        return self._alter(passage, "retitle", title, key)

    def rewrite(self, passage: str | int, text: str, *, key: str | None = None) -> Written:
        """Puts the player's own words, in Markdown, in place of all that it tells so far."""
        return self._alter(passage, "rewrite", text, key)

    def hide(self, passage: str | int, *, key: str | None = None) -> Written:
        return self._alter(passage, "hide", "", key)

    def unedit(self, passage: str | int, *, key: str | None = None) -> Written:
        """Brings back Decklog's own title and words."""
        return self._alter(passage, "restore", "", key)

    def _alter(self, passage: str | int, how: Alteration, text: str, key: str | None) -> Written:
        passage = str(passage).strip().strip("[]").lower()
        head, keys = self._told
        is_known = head == self.head and passage in keys
        if not (is_known or has_passage(self._log, self._seat, passage)):
            raise NotFound(
                f'The story has no passage "{passage[:40]}". Each has its key before it in '
                f'brackets, such as [{SUMMARY}], in: decklog story "{self.name}"'
            )
        written = self._write_journal(commands.EditPassage(passage, how, text), key)
        if written.head == head + 1:
            self._told = written.head, keys
        return written

    def _write_journal(self, command: commands.NoteCommand, key: str | None) -> Written:
        written = self._submit(command, key, None)
        if not written.finished and any(line.lane == UMPIRE for line in written.lines):
            warn(Advice(_OPENED_AT_THE_END), stacklevel=3)
        return written
