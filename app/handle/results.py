"""What a command gives back."""

from decklog.domain.frozen import Frozen
from decklog.domain.narration import Line
from decklog.handle.moment import Pause


class Written(Frozen):
    """The entries from `n` to `head`, which a command added. If it added none, `lines` is empty."""

    n: int
    head: int
    finished: bool
    waiting: Pause | None
    lines: tuple[Line, ...]

    def __repr__(self) -> str:
        return "\n".join(line.text for line in self.lines if line.weight) or (
            self.lines[-1].text if self.lines else "Nothing happened."
        )


class Rolled(Written):
    """`n` is the entry of the throw. While it waits for physical dice, it has no faces."""

    faces: tuple[int, ...] = ()
    total: int | None = None


class Drawn(Written):
    """`n` is the entry of the card. While it waits for a physical card, there is none."""

    card: str | None = None
