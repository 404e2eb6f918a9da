"""A ship's flag, as convoy lists abbreviate it and put it beside her name."""

import re

_SPELLINGS = {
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
    for flag, others in _SPELLINGS.items()
    for spelling in (flag.lower(), *others.split(", "))
}
_LONGEST = 30
_BRACKETED = re.compile(r"(?<=.)[(\[]([^()\[\]]{2,20})[)\]]$")
_EMOJI = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_EMOJI_TO_LETTERS = {0x1F1E6 + i: ord("a") + i for i in range(26)}


def usual_flag(typed: str) -> str | None:
    """`Norwegian`, for `Nor.` or `Norway`."""
    return _FLAGS.get(typed.translate(_EMOJI_TO_LETTERS).lower().replace(".", "").strip())


def without_flag(name: str) -> tuple[str, str | None]:
    """`Cetus` and `Norwegian`, for `Cetus (Nor)`. Anything else in brackets is part of the name."""
    if (emoji := _EMOJI.search(name)) and (flag := usual_flag(emoji[0])):
        return name.replace(emoji[0], "").strip(), flag
    if (ending := _BRACKETED.search(name[-_LONGEST:])) and (flag := usual_flag(ending[1])):
        return name.removesuffix(ending[0]).strip(), flag
    return name, None
