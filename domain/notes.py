"""The journal as it stands: players' notes, and their changes to the story of the campaign."""

from typing import Literal

from decklog.domain.frozen import Frozen

Alteration = Literal["retitle", "rewrite", "hide", "restore"]


class Photograph(Frozen):
    """`n` is the entry that holds it."""

    n: int
    caption: str
    jpeg: bytes


class Note(Frozen, kw_only=True):
    """Written at entry `n`, and last changed at `edited`. Its text is Markdown.

    It may be tied to an `entry`, to a `unit`, or to the `battle` that begins at that entry.
    """

    n: int
    by: str
    date: str
    text: str
    player: str = ""
    private: bool = False
    entry: int = 0
    unit: str = ""
    battle: int = 0
    photographs: tuple[Photograph, ...] = ()
    edited: int = 0


class Edit(Frozen):
    """A change, made at entry `n`, to the chapter or passage of the story that has this `key`."""

    n: int
    by: str
    key: str
    alteration: Alteration
    text: str = ""
