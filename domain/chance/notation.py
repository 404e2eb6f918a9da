"""Free rolls, in the notation that gamers write: `2d6+1`, `4d6kh3`, `d%`, `d66`, `3d6x10`."""

import re
from collections.abc import Iterator

from decklog.domain.chance.dice import Faces, Throw
from decklog.domain.errors import BadInput
from decklog.domain.log.events import Modifier

MOST_DICE = 1_000
MOST_SIDES = 1_000_000

_DASHES = str.maketrans("−–—", "---")
_NOTATION = re.compile(
    r"""\s*(?P<count>\d{1,9})?\s*d\s*(?P<sides>\d{1,9}|%)
        \s*(?:(?P<select>kh|kl|k|dh|dl)\s*(?P<number>\d{1,9})?)?
        \s*(?:[x*×]\s*(?P<times>\d{1,6}))?
        (?P<added>(?:\s*[+-]\s*\d{1,9}){0,20})\s*""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


class Notation(Throw[int]):
    """A throw as a player wrote it. It reads as its total."""

    def __init__(self, rule: str, text: str) -> None:
        parts = _NOTATION.fullmatch(" ".join(text.translate(_DASHES).split()))
        if parts is None:
            raise BadInput(
                f'"{text[:40]}" is not a roll that Decklog understands. Write one kind of die, '
                "as in d6, 2d6+1, 4d6kh3, 3d6x10, d66 or d%."
            )
        count = int(parts["count"] or 1)
        sides = 100 if parts["sides"] == "%" else int(parts["sides"])
        if not 1 <= count <= MOST_DICE:
            raise BadInput(f"A roll has from 1 to {MOST_DICE:,} dice, not {count:,}.")
        if not 2 <= sides <= MOST_SIDES:
            raise BadInput(f"A die has from 2 to {MOST_SIDES:,} sides, not {sides:,}.")
        self._tens_and_units = sides == 66
        if self._tens_and_units and (count > 1 or parts["select"]):
            raise BadInput("A d66 is two dice read as tens and units. Throw one at a time.")
        super().__init__(rule, *((2, 6) if self._tens_and_units else (count, sides)))
        self._kept = _kept((parts["select"] or "").lower(), int(parts["number"] or 1), count)
        self._times = int(parts["times"] or 1)
        terms = re.findall(r"[+-]\d+", "".join(parts["added"].split()))
        readings = self._readings(count)
        self.modifiers = (
            *(Modifier(r, 0) for r in readings),
            *(Modifier("", int(t)) for t in terms),
        )

    def _readings(self, count: int) -> Iterator[str]:
        """What is done to the faces besides adding, so that the entry explains its own total."""
        if self._tens_and_units:
            yield "as tens and units"
        if (kept := len(range(count)[self._kept])) < count:
            yield f"keeping the {'highest' if self._kept.start else 'lowest'} {kept}"
        if self._times != 1:
            yield f"times {self._times}"

    def read(self, faces: Faces) -> int:
        kept = (10 * faces[0], faces[1]) if self._tens_and_units else sorted(faces)[self._kept]
        return self._score((sum(kept) * self._times,))


def _kept(select: str, number: int, count: int) -> slice:
    """Which of the sorted faces count: keep or drop, the highest or the lowest."""
    if not select:
        return slice(None)
    keeping = select.startswith("k")
    kept = number if keeping else count - number
    if not 1 <= kept <= count:
        raise BadInput(f"You cannot {'keep' if keeping else 'drop'} {number} of {count} dice.")
    return slice(-kept, None) if select in ("k", "kh", "dl") else slice(kept)
