"""The outlines of ships as seen from above, and the signs that counters carry."""

from typing import NamedTuple

from decklog.domain.scene import Silhouette


class Plan(NamedTuple):
    """A ship that is 100 long and points east, as paths. `beam` is half her width.

    Her `works` are drawn pale, as a bridge or a sail is, and her `fittings` dark.
    """

    beam: int
    hull: str
    works: str
    fittings: str


def _disc(x: float, r: float, y: float = 0) -> str:
    return f"M{x - r:g} {y:g}a{r:g} {r:g} 0 1 0 {2 * r:g} 0a{r:g} {r:g} 0 1 0 {-2 * r:g} 0"


def _block(x: float, long: float, wide: float) -> str:
    return f"M{x:g} {-wide / 2:g}h{long:g}v{wide:g}h{-long:g}z"


def _turret(x: int, r: int, way: int) -> tuple[str, str]:
    """A turret and its guns, which point ahead if `way` is 1 and astern if it is -1."""
    reach = way * (r + 6)
    guns = f"M{x} -3.6h{reach}v2.4h{-reach}zm0 4.8h{reach}v2.4h{-reach}z"
    return _disc(x, r), guns if r > 5 else f"M{x} -1.3h{reach}v2.6h{-reach}z"


def _warship(beam: int, hull: str, works: str, funnels: str, *turrets: tuple[str, str]) -> Plan:
    houses, guns = map("".join, zip(*turrets, strict=True))
    return Plan(beam, hull, works + houses, funnels + guns)


PLANS: dict[Silhouette, Plan] = {
    "merchant": Plan(
        15,
        "M50 0Q42-15 24-15H-36Q-50-15-50 0T-36 15H24Q42 15 50 0Z",
        _block(-13, 20, 24),
        _disc(-5, 4.5) + "".join(_block(x, 7, 12) for x in (-39, -26, 13, 26)),
    ),
    "tanker": Plan(
        15,
        "M50 0Q44-15 28-15H-36Q-50-15-50 0T-36 15H28Q44 15 50 0Z",
        _block(-43, 17, 21) + _block(9, 8, 24) + _block(-26, 66, 3),
        _disc(-35, 4.5) + "".join(_disc(x, 2.8, y) for x in (-17, -3, 26) for y in (-8, 8)),
    ),
    "warship": _warship(
        12,
        "M50 0Q30-12 4-12H-36Q-50-11-50-5V5Q-50 11-36 12H4Q30 12 50 0Z",
        "M2-7H11Q18 0 11 7H2Z" + _block(-22, 24, 9),
        _disc(-4, 3.6) + _disc(-15, 3.6),
        _turret(26, 5, 1),
        _turret(-33, 5, -1),
    ),
    "cruiser": _warship(
        13,
        "M50 0Q28-13-2-13Q-36-13-47-6Q-52 0-47 6Q-36 13-2 13Q28 13 50 0Z",
        "M-23-6H-2V-8H6Q12 0 6 8H-2V6H-23Z",
        _disc(-5, 3.8) + _disc(-16, 3.8),
        _turret(29, 6, 1),
        _turret(16, 6, 1),
        _turret(-32, 6, -1),
    ),
    "capital-ship": _warship(
        17,
        "M50 0Q30-17-2-17Q-34-17-48-6Q-52 0-48 6Q-34 17-2 17Q30 17 50 0Z",
        "M-14-7L-9-12H4L10-5V5L4 12H-9L-14 7Z",
        _disc(-6, 5) + _block(2, 3, 12),
        _turret(30, 6, 1),
        _turret(17, 7, 1),
        _turret(-21, 7, -1),
        _turret(-34, 6, -1),
    ),
    "carrier": Plan(
        17,
        "M50-8L38-16H-46L-50-12V12L-46 16H38L50 8Z",
        "M-4 9h22v10h-22z" + "".join(_block(x, 10, 3) for x in range(-42, 40, 18)),
        _disc(3, 3.4, 14) + "M-30-12h9v7h-9zM20-12h9v7h-9z",
    ),
    "submarine": Plan(
        10,
        "M50 0Q34-6 16-7Q0-12-16-8Q-30-6-40-3L-46-8H-50V8H-46L-40 3Q-30 6-16 8"
        "Q0 12 16 7Q34 6 50 0Z",
        "M-10 0Q-8-5 4-5A5 5 0 0 1 4 5Q-8 5-10 0Z",
        _disc(3, 2.2) + _disc(18, 2.6) + _block(18, 10, 2) + _block(-36, 22, 2),
    ),
    "torpedo-boat": Plan(
        16,
        "M50 0Q34-16 2-16L-50-13V13L2 16Q34 16 50 0Z",
        "M-10-7H8Q18 0 8 7H-10Z",
        "M-36-13h36v4h-36zM-36 9h36v4h-36z" + _disc(27, 3.6) + _disc(-26, 4),
    ),
    "sailing-ship": Plan(
        22,
        "M50 0L36-2Q28-15 4-15Q-30-16-48-9V9Q-30 16 4 15Q28 15 36 2Z",
        "M12-21Q34 0 12 21Q18 0 12-21ZM-12-26Q14 0-12 26Q-5 0-12-26Z"
        "M-34-17Q-15 0-34 17Q-29 0-34-17Z",
        _disc(13, 2.4) + _disc(-10, 2.6) + _disc(-33, 2.2),
    ),
    "aircraft": Plan(
        48,
        "M44 0Q42-7 30-7H20L14-46Q8-53 2-46L-4-7L-32-4L-38-20H-46L-48 0L-46 20H-38L-32 4L-4 7L2 46"
        "Q8 53 14 46L20 7H30Q42 7 44 0Z",
        _block(20, 13, 7) + _disc(8, 4, -36) + _disc(8, 4, 36),
        "M10-22h17v7h-17zM10 15h17v7h-17z",
    ),
}

_FOOT = (
    _disc(-1, 2.2, -6.2) + "M-4-3.4H2L5-1V-10H6.3V9H5V1L2-.6V2.5L3 9H.6L-1 3.6L-2.8 9H-5.2L-4 2.5Z"
)
_GUN = "M-8-1L9-7L9.8-4.4L-6.6 2.8ZM-2 3L-10 7V8.6L0 5Z" + _disc(1, 5, 3.6) + "m2 0a3 3 0 1 1 0 .1z"
_STEAMER = "M-10 2H10L7 7H-8.5ZM-5-1H-3.6V-6H-1.2V-1H.4V-8H1.6V-3H4V-.6H9V.4H5V1.4H-5Z"

SIGNS: dict[Silhouette, str] = {
    "foot": _FOOT,
    "column": _FOOT,
    "horse": (
        "M-7 9Q-8-3-1-7L0-10L2-7Q5-6 9 1L7 3.4L3.6 1.4L1 .6Q1.6 4 5.4 9ZM2.4-3.6a.9 .9 0 1 1 0 .1z"
    ),
    "guns": _GUN,
    "battery": "M-8-3L9-8.6L9.8-6L-6.6 .8ZM-9 9V2H-5V4.4H-2V2H2V4.4H5V2H9V9Z",
    "garrison": "M-7-8H-4V-5.4H-1.5V-8H1.5V-5.4H4V-8H7V-2L5.4-.6V9H2V4Q0 1-2 4V9H-5.4V-.6L-7-2Z",
    "warship": _STEAMER,
    "cruiser": _STEAMER,
    "capital-ship": _STEAMER,
    "torpedo-boat": _STEAMER,
    "merchant": "M-10 0H-6V2H6V0H10L7.4 7H-8.4ZM-3.4 1.4V-2H-1.6V-6.4H1.2V-2H3.4V1.4Z",
    "carrier": "M-10 0H10V2H8.4L6.4 7H-7.4L-8.4 2H-10ZM1-.6V-4H2.4V-7H3.6V-4H5V-.6Z",
    "submarine": "M-10 3Q-6 0-3 0V-3H0V-7H1.2V-3H3V0Q10 0 10 3T3 6H-3Q-6 6-10 3Z",
    "aircraft": "M0-9L1.6-7V-3L10 0V2L1.4 1L1 6L4 7.6V9H-4V7.6L-1 6L-1.4 1L-10 2V0L-1.6-3V-7Z",
    "sailing-ship": "M-10 3H10L6 8.6H-7ZM-.6-10V2H-8Q-6-5-.6-10ZM1-8Q7-4 8 2H1Z",
}
"""Each fills a square of 20 about the origin. A plain counter has none."""
SIGNS["tanker"] = SIGNS["merchant"]

EMBLEMS = (
    "",
    "M-10 0L0-10L10 0L0 10Z",
    "M-8-8h6v16h-6ZM2-8h6v16h-6Z",
    "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0ZM-4.6 0a4.6 4.6 0 1 1 9.2 0a4.6 4.6 0 1 1-9.2 0Z",
    "M-3-10h6v7h7v6h-7v7h-6v-7h-7v-6h7Z",
    "M-9 7L0-10L9 7Z",
    "M-10-3.5h20v7h-20Z",
    "M-8-8h8v16h8v-8h-16Z",
)
"""On a side's units, so that they differ by more than colour. The scene's `EMBLEM_NAMES` say what
they are."""

FLAME = "M0 5C-7 5-7-2-3.5-6Q-3-3-1.5-3Q-2-8 2-12Q2-7 5-4C8 0 6 5 0 5Z"
