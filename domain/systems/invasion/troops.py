"""Men, counted by type."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated

from msgspec import Meta

from decklog.domain.errors import BadInput, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.words import counted, find_name, listed, spoken

Troops = dict[str, int]
"""The number of men of each type. A type with no men is left out."""
SHIP_LOAD = 20
MOST_MEN = 9_999_999
"""The most of one type in one force, which is as many as an order can name."""


class Arm(Frozen, omit_defaults=True):
    """A troop type: its miles a day, the infantry's room that it takes aboard, and its worth."""

    miles: Annotated[int, Meta(ge=1, le=100)]
    load: Annotated[int, Meta(ge=1, le=SHIP_LOAD)] = 1
    worth: Annotated[int, Meta(ge=1, le=100)] = 2


# The miles and loads are published. House: what each is worth in a quick battle.
ARMS = {
    "heavy-infantry": Arm(miles=12, load=1, worth=3),
    "light-infantry": Arm(miles=18, load=1, worth=2),
    "missile-infantry": Arm(miles=18, load=1, worth=2),
    "heavy-cavalry": Arm(miles=24, load=2, worth=5),
    "light-cavalry": Arm(miles=30, load=2, worth=3),
}
NONE, ALL = "none", "all"
_COUNT = re.compile(r"(?:(\d{1,7})\s*(?:x\s)?\s*(\D.*)|(\D.*?)[\s:=]*(\d{1,7}))", re.ASCII)
_LONGEST_COUNT = 200


def men(troops: Mapping[str, int]) -> int:
    return sum(troops.values())


def total(several: Iterable[Mapping[str, int]]) -> Troops:
    return dict(sorted(sum(map(Counter, several), Counter[str]()).items()))


def less(troops: Troops, taken: Troops) -> Troops:
    return dict(sorted((Counter(troops) - Counter(taken)).items()))


def per_cent_of(troops: Troops, per_cent: int) -> Troops:
    """That share of each type, to the nearest man."""
    return total([{kind: (number * per_cent + 50) // 100 for kind, number in troops.items()}])


def load_of(troops: Troops, arms: Mapping[str, Arm]) -> int:
    return sum(arms[kind].load * number for kind, number in troops.items())


def ships_for(troops: Troops, arms: Mapping[str, Arm]) -> int:
    """The ships needed to carry them. Ruling: the loads are pooled, and rounded up."""
    return -(-load_of(troops, arms) // SHIP_LOAD)


def in_words(troops: Troops) -> str:
    """Writes troops as in `80 heavy infantry, 20 light cavalry`, which `read` understands."""
    return ", ".join(f"{number} {spoken(kind)}" for kind, number in sorted(troops.items())) or NONE


def men_in_words(troops: Troops) -> str:
    return counted(men(troops), "man", "men")


def read(text: str, kinds: Collection[str]) -> Troops:
    """Reads `80 heavy infantry, 20 light cavalry`, or the same with each number after its type."""
    if text.strip().lower() in (NONE, "0"):
        return {}
    troops: Troops = {}
    for item in re.split(r"[,;]| and ", re.sub(r"(?<=\d),(?=\d{3}\b(?:\s+\D|$|,))", "", text)):
        parts = _COUNT.fullmatch(item.strip()) if len(item.strip()) <= _LONGEST_COUNT else None
        if parts is None or "-" in (item.strip()[0], (parts[3] or " ")[-1]):
            raise BadInput(
                f'"{item.strip()[:40]}" is not a number of men. Write troops as in '
                '"80 heavy infantry, 20 light cavalry", or "none".'
            )
        kind = find_name(parts[2] or parts[3], kinds, "troop type")
        if kind in troops:
            raise BadInput(f"The {spoken(kind)} are counted twice.")
        troops[kind] = int(parts[1] or parts[4])
    return total([troops])


def taken_from(troops: Troops, text: str, kinds: Collection[str], had: str) -> Troops:
    """Some of these troops, as typed. `had` completes "only 20 …"."""
    wanted = troops if text.strip().lower() in ("", ALL) else read(text, kinds)
    if over := less(wanted, troops):
        figures = (f"{wanted[k]} {spoken(k)}, but only {troops.get(k, 0)} {had}" for k in over)
        raise Refused(f"That is {listed(figures)}.")
    return wanted


def title(kind: str) -> str:
    return spoken(kind).capitalize()
