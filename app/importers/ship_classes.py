"""What people call the classes of ship, and which of a rule set's own classes each one is."""

from collections.abc import Collection

from decklog.domain.words import loosely, match_name

ESCORT = "escort"

_SPELLINGS = {
    "battleship": "bb, dreadnought, pre dreadnought, super dreadnought",
    "battlecruiser": "bc, cc",
    "carrier": "cv, cvl, cve, aircraft carrier, escort carrier, light carrier, fleet carrier",
    "heavy cruiser": "ca",
    "armoured cruiser": "acr, armored cruiser",
    "light cruiser": "cl, claa",
    "cruiser": "",
    "armed merchant cruiser": "amc, auxiliary cruiser",
    "destroyer": "dd, tbd, torpedo boat destroyer, destroyer leader, flotilla leader",
    "frigate": "ff, pf, de, destroyer escort",
    "sloop": "",
    "corvette": "flower, flower class",
    "trawler": "armed trawler, naval trawler",
    ESCORT: "escort vessel, escort ship",
    "submarine": "sub, u boat, u boot",
    "aircraft": "plane, aeroplane, airplane",
    "merchant": "merchantman, merchantmen, merchant ship, merchant vessel, mv",
    "freighter": "ak, cargo, cargo ship, steamer, tramp, collier, steam merchant, motor merchant",
    "tanker": "ao, oiler, oil tanker, steam tanker, motor tanker",
    "liner": "passenger ship, passenger liner, cargo liner",
    "transport": "ap, troopship",
}
_STAND_INS = {
    "armoured cruiser": ("heavy cruiser",),
    "cruiser": ("heavy cruiser",),
    ESCORT: ("corvette",),
    "trawler": ("corvette",),
    "merchant": ("freighter",),
    "freighter": ("merchant",),
    "tanker": ("merchant",),
    "liner": ("merchant", "freighter"),
    "transport": ("merchant", "freighter"),
}
"""What a class may be played as, under rules that lack it."""

_FAST = ("battleship", "carrier", "cruiser", "destroyer", "frigate", "sloop", "corvette")


def _letters(name: str) -> str:
    return loosely(name).replace(" ", "").replace(".", "")


_USUAL = {
    _letters(spelling): name
    for name, others in _SPELLINGS.items()
    for spelling in (name, *filter(None, others.split(", ")))
}


def usual_class(typed: str) -> str | None:
    """`destroyer`, for `DD`, `Destroyers` or `Town-class destroyer`."""
    letters = _letters(loosely(typed).rpartition(" class ")[2])
    return _USUAL.get(letters) or (_USUAL.get(letters.removesuffix("s")) if letters[3:] else None)


def own_class(typed: str, classes: Collection[str]) -> str | None:
    """The one of `classes` that is the same as `typed`, or else may stand in for it."""
    if exact := match_name(typed, classes):
        return exact
    usual = usual_class(typed)
    for wanted in (usual, *_STAND_INS.get(usual, ())) if usual else ():
        if same := [name for name in classes if usual_class(name) == wanted]:
            return match_name(wanted, same) or same[0]
    return None


def is_fast(typed: str) -> bool:
    return (usual_class(typed) or "").endswith(_FAST)
