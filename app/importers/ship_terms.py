"""Recognises the names and abbreviations that people use for ships' classes and flags."""

import re
from collections.abc import Collection
from string import digits

from decklog.domain.words import loosely, match_name

ESCORT = "escort"

_CLASS_SPELLINGS = {
    "battleship": "bb, dreadnought, pre dreadnought, super dreadnought",
    "battlecruiser": "bc, cc",
    "carrier": "cv, cvl, cve, aircraft carrier, escort carrier, light carrier, fleet carrier",
    "heavy cruiser": "ca",
    "armoured cruiser": "acr, armored cruiser",
    "light cruiser": "cl, claa, anti aircraft cruiser, aa cruiser",
    "protected cruiser": "unprotected cruiser, second class cruiser, third class cruiser",
    "scout cruiser": "scout, torpedo cruiser, small cruiser",
    "cruiser": "",
    "armed merchant cruiser": "amc, auxiliary cruiser, merchant cruiser",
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
    "armoured cruiser": ("heavy cruiser", "cruiser"),
    "protected cruiser": ("light cruiser", "cruiser"),
    "scout cruiser": ("light cruiser", "cruiser"),
    "light cruiser": ("cruiser",),
    "heavy cruiser": ("cruiser",),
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

_FAMILIES = ("battleship", "cruiser", "destroyer", "frigate", "sloop", "submarine", "tanker")
"""A class that ends in one of these, such as `minelaying cruiser`, is a kind of it."""
_FAST = ("battleship", "carrier", "cruiser", "destroyer", "frigate", "sloop", "corvette")

_FLAG_SPELLINGS = {
    "American": "us, usa, am, amer, united states",
    "Australian": "au, aus, australia",
    "Belgian": "be, bel, belg, belgium",
    "Brazilian": "bra, braz, brazil",
    "British": "gb, br, brit, uk, gbr, britain, great britain, united kingdom",
    "Canadian": "can, cdn, canada",
    "Danish": "dk, da, dan, den, denmark",
    "Dutch": "nl, du, dut, neth, netherlands, holland",
    "Egyptian": "eg, egy, egypt",
    "Estonian": "ee, est, estonia",
    "Finnish": "fi, fin, finn, finland",
    "French": "fr, fra, fre, france",
    "German": "ge, ger, germany",
    "Greek": "gr, gk, gre, greece",
    "Icelandic": "is, ice, iceland",
    "Irish": "ie, ir, ire, ireland",
    "Italian": "it, ita, ital, italy",
    "Japanese": "jp, jpn, japan",
    "Latvian": "lv, lat, latvia",
    "Norwegian": "no, nor, norw, norway",
    "Panamanian": "pa, pan, panama",
    "Polish": "pl, pol, poland",
    "Portuguese": "pt, por, portugal",
    "Soviet": "su, sov, ussr",
    "Spanish": "es, sp, spa, spain",
    "Swedish": "se, sw, swe, swed, sweden",
    "Yugoslav": "yu, yug, yugoslavia",
}
_FLAGS = {
    spelling: flag
    for flag, others in _FLAG_SPELLINGS.items()
    for spelling in (flag.lower(), *others.split(", "))
}
_LONGEST_FLAG = 30
_BRACKETED = re.compile(r"(?<=.)[(\[]([^()\[\]]{2,20})[)\]]$")
_EMOJI = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_EMOJI_TO_LETTERS = {0x1F1E6 + i: ord("a") + i for i in range(26)}


def _letters(name: str) -> str:
    return loosely(name).replace(" ", "").replace(".", "")


_USUAL = {
    _letters(spelling): name
    for name, others in _CLASS_SPELLINGS.items()
    for spelling in (name, *filter(None, others.split(", ")))
}


def usual_class(typed: str) -> str | None:
    """Returns `destroyer` for `DD`, `Destroyers` or `Town-class destroyer`."""
    for letters in map(_letters, (typed, loosely(typed).rpartition(" class ")[2])):
        if usual := _USUAL.get(letters) or (letters[3:] and _USUAL.get(letters.removesuffix("s"))):
            return usual
    return None


def nearest_class(typed: str) -> str | None:
    """Like `usual_class`, but also returns `destroyer` for `Fleet destroyer`."""
    family = loosely(typed).rpartition(" ")[2].removesuffix("s")
    return usual_class(typed) or (family if family in _FAMILIES else None)


def own_class(typed: str, classes: Collection[str]) -> str | None:
    """Returns the one of `classes` that means the same as `typed`, or may stand in for it."""
    if exact := match_name(typed, classes):
        return exact
    usual = nearest_class(typed)
    for wanted in (usual, *_STAND_INS.get(usual, ())) if usual else ():
        same = [name for name in classes if usual_class(name) == wanted]
        # The rules may have only numbered kinds of it, such as CA-1 and CA-2.
        if same := same or [name for name in classes if usual_class(name.rstrip(digits)) == wanted]:
            return match_name(wanted, same) or same[0]
    return None


def is_fast(typed: str) -> bool:
    return (usual_class(typed) or "").endswith(_FAST)


def usual_flag(typed: str) -> str | None:
    """Returns `Norwegian` for `Nor.` or `Norway`."""
    return _FLAGS.get(typed.translate(_EMOJI_TO_LETTERS).lower().replace(".", "").strip())


def without_flag(name: str) -> tuple[str, str | None]:
    """Splits `Cetus (Nor)` into `Cetus` and `Norwegian`, however often the flag is given.

    Other brackets stay in the name.
    """
    flag = None
    if (emoji := _EMOJI.search(name)) and (flag := usual_flag(emoji[0])):
        name = name.replace(emoji[0], "").strip()
    while ending := _BRACKETED.search(name[-_LONGEST_FLAG:]):
        if (written := usual_flag(ending[1])) is None or flag not in (None, written):
            break
        name, flag = name.removesuffix(ending[0]).strip(), written
    return name, flag
