"""What a command gives back."""

from typing import Self

from msgspec.structs import astuple

from decklog.api.moment import Pause
from decklog.domain.frozen import Frozen
from decklog.domain.narration.lines import Line


class Written(Frozen):
    """The entries from `n` to `head`, which a command added. If it added none, `lines` is empty."""

    n: int
    head: int
    finished: bool
    waiting: Pause | None
    lines: tuple[Line, ...]

    @classmethod
    def _of(cls, written: "Written") -> Self:
        """The same entries, as this kind of result."""
        return cls(*astuple(written))

    def __repr__(self) -> str:
        return "\n".join(line.text for line in self.lines if line.weight) or (
            self.lines[-1].text if self.lines else "Nothing happened."
        )


class Rolled(Written):
    """`n` is the entry of the throw. While it waits for physical dice, it has no faces."""

    faces: tuple[int, ...] = ()
    total: int | None = None

    @classmethod
    def _of(cls, written: Written) -> Self:
        rolled = super()._of(written)
        for line in rolled.lines:
            if line.event and line.kind == "dice.rolled":
                faces, total = tuple(line.event["faces"]), int(line.event["result"])
                return rolled.but(n=line.n, faces=faces, total=total)
        return rolled


class Drawn(Written):
    """`n` is the entry of the card. While it waits for a physical card, there is none."""

    card: str | None = None

    @classmethod
    def _of(cls, written: Written) -> Self:
        drawn = super()._of(written)
        for line in drawn.lines:
            if line.event and line.kind == "card.drawn":
                return drawn.but(n=line.n, card=line.event["card"])
        return drawn
