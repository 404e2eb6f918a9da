"""The look of every picture. Widths are in pixels."""

from functools import lru_cache
from typing import NamedTuple

from decklog.domain.scene import LineStyle, PinMark, RegionStyle, SpotStyle, Surface

SEA = "#e4edf2"
INK = "#1d2a35"
FAINT = "#7b8d9a"
WRECK = "#55646f"
FIRE = "#f08a00"
DEEP = "#24567a"
WIND = "#1f7fb5"
GOLD = "#ffd23f"
MAP_FONT = "Georgia, 'Libertinus Serif', 'DejaVu Serif', serif"
FONT = "'DejaVu Sans', 'Segoe UI', Helvetica, Arial, sans-serif"

SIDES = ("#1f5fa8", "#b5322a", "#2b7d4f", "#7a4aa3", "#8a6414", "#0f7f8a", "#d4600a", "#2e2e33")
"""In the order of the scene's `COLOUR_NAMES`."""

HEALTH = ((67, "#5fd068"), (34, GOLD), (0, "#ff5a47"))
"""The least percentage for each colour of a unit's bar."""

Stroke = tuple[str, float, tuple[int, ...]]
"""Colour, width and dashes."""
Wash = tuple[str, float, str, float]
"""Fill, its opacity, outline, and its width."""

LINES: dict[LineStyle, Stroke] = {
    "grid": ("#2f5f8033", 0.9, ()),
    "route": ("#5b84a1", 1.6, ()),
    "travelled": (SIDES[0], 4, ()),
    "wake": ("#ffffffb0", 1.4, ()),
    "gunfire": ("#d9480f", 1.4, ()),
    "torpedo": (INK, 1.3, (5, 4)),
    "road": ("#a5743a", 1.4, ()),
    "march": (INK, 2.2, (6, 4)),
    "arc": ("#17703f", 1.3, ()),
    "track": (WRECK, 1, (3, 2)),
    "plan": ("#2b7d4f", 3.5, ()),
    "river": ("#5b97bf", 1.7, ()),
    "trail": ("#8a6a3b", 1.1, (4, 3)),
    "lane": ("#35688d", 1.3, (2, 4)),
    "highway": ("#9c6f36", 1.6, ()),
    "advance": (INK, 2.6, ()),
    "border": (WRECK, 1.6, ()),
    "course": (INK, 3.2, (9, 5)),
}

CASINGS: dict[LineStyle, tuple[str, float, float]] = {
    "wake": ("#fff", 0.14, 4.5),
    "gunfire": (GOLD, 0.4, 2.6),
    "torpedo": ("#fff", 0.16, 2.4),
    "road": ("#fffaf0", 0.7, 2.2),
    "course": ("#fff", 0.85, 3.4),
}
"""The colour, opacity and extra width of a broader line that is drawn underneath."""

ARROWS: dict[LineStyle, tuple[float, str]] = {
    "advance": (18, 'd="M-8 0L-19-5.5V5.5Z"'),
    "course": (12, 'd="M1 0L-16-9L-12 0L-16 9Z" stroke="#fff" stroke-width="1.4"'),
}
"""How far short of its last point the shaft stops, and the head."""

REGIONS: dict[RegionStyle, Wash] = {
    "land": ("#f6eed6", 1, "#5b5340", 1),
    "water": ("#a9cddf", 1, "#5b5340", 1),
    "reach": ("#7dffa8", 0.36, "#0c7a43", 1.5),
    "smoke": ("#6d7780", 0.6, "#6d778055", 9),
    "sight": ("#fff8d0", 0.16, "#fff3b0", 1),
    "objective": (FIRE, 0.16, "#b85f00", 1.6),
    "territory": (FAINT, 0, WRECK, 0.8),
    "forest": ("#8fb573", 0.45, "none", 0),
    "hills": ("#d3b578", 0.4, "none", 0),
    "marsh": ("#a5c6bd", 0.5, "none", 0),
    "desert": ("#f0d488", 0.55, "none", 0),
    "mountains": ("#ab9882", 0.5, "none", 0),
    "paper": ("#f7f0dc", 1, "#4a4232", 1),
}
REGION_EDGES: dict[RegionStyle, str] = {
    "territory": ' stroke-opacity=".35"',
    "sight": ' stroke-opacity=".55" stroke-dasharray="2 4"',
    "objective": ' stroke-dasharray="7 4"',
}


class Palette(NamedTuple):
    """The colours that depend on what the map is drawn on, and on the light."""

    sea: str = "#b4d4e3"
    deep: str = "#94bcd3"
    ripple: str = "#ffffff59"
    shallows: str = "#e4f5f1"
    land: str = "#f6eed6"
    sand: str = "#d3b878"
    coast: str = "#5b5340"
    paper: str = "#f7f0dc"
    rule: str = "#39424a"
    ink: str = INK
    faint: str = "#4f7189"
    wreck: str = "#3d4a54"
    halo: str = "#fffdf5cc"
    lift: tuple[str, float] = ("#000000", 0.22)
    """What a side's colour is mixed with to stand out as lettering, and by how much."""
    sheen: float = 0
    """The share of white in a hull's colour, so that she stands out from a dark sea."""
    lines: dict[LineStyle, Stroke] = LINES
    regions: dict[RegionStyle, Wash] = REGIONS

    def side(self, side: int) -> str:
        return mixed(side_colour(side), *self.lift)


PALETTES: dict[Surface, Palette] = {
    "sea": Palette(),
    "night": Palette(
        sea="#213a58",
        deep="#14253c",
        ripple="#9fc4ee26",
        shallows="#41698c",
        land="#4b5548",
        sand="#7d8266",
        coast="#c3c7a8",
        paper="#101b2b",
        rule="#8fa3ba",
        ink="#e6edf5",
        faint="#6f8aa9",
        wreck="#aab6c2",
        halo="#0d1828d9",
        lift=("#ffffff", 0.74),
        sheen=0.2,
        lines=LINES
        | {
            "grid": ("#a9c8ee26", 0.9, ()),
            "wake": ("#cfe8ff59", 1.2, ()),
            "gunfire": ("#ffd98a", 1.4, ()),
            "torpedo": ("#eafcff", 1.3, (5, 4)),
            "arc": ("#7fe6a8", 1.2, ()),
            "plan": ("#7fe6a8", 3.5, ()),
        },
        regions=REGIONS
        | {
            "reach": ("#5cf09a", 0.26, "#9dffc4", 1.4),
            "sight": ("#dfeaff", 0.11, "#dfeaff", 1),
            "paper": ("#101b2b", 1, "#8fa3ba", 1),
        },
    ),
    "paper": Palette(
        sea="#f6edd5",
        deep="#e6d5ac",
        ripple="#a0804026",
        rule="#5c4a2c",
        ink="#3b2f1c",
        faint="#8a7650",
        lines=LINES | {"grid": ("#7a5f3066", 0.9, ())},
    ),
}

WAVE = "q3-3 6 0t6 0t6 0"
PAPER_GRAIN = "l9 2m31 17l5-4m-22 30l4 6"

WASH = 0.17
"""The opacity of a side's colour on its territory."""
TINTS = {SIDES[0]: "#3a4dff", SIDES[3]: "#a838d0", SIDES[4]: "#d19a00", SIDES[5]: "#00b0c0"}
"""These colours would turn grey as a wash on the land, so brighter ones stand in for them."""

TEXTURES: dict[RegionStyle, tuple[str, str, str]] = {
    "forest": ("#6f9460", "#b9cfa4", "M0 7V4M-2.6 1.6a2.6 2.8 0 1 0 5.2 0a2.6 2.8 0 1 0-5.2 0"),
    "hills": ("#ab9160", "none", "M-6 6Q-1-1 5 6M1 3.2L0 5.4M2.8 4.4L2 6"),
    "marsh": ("#6c9c94", "none", "M-5 6H5M0 6V2M-2 6L-3.2 3M2 6L3.2 3"),
    "desert": ("#c4a655", "none", "M-3 5h1M2 6h1M0 2h1"),
    "mountains": ("#85766a", "#ece4d4", "M-7 8L-1-2L2 3L3.5 1.5L7 8M-1-2L0 3L-1 7M3.5 1.5V6"),
}
"""The colour and fill of the sign that is scattered over a kind of country, and the sign."""

TEXTURE_TILE = 48
TEXTURE_SPOTS = ((8, 3), (25, 6), (40, 2), (15, 18), (34, 20), (8, 33), (23, 36), (40, 35))
"""Where the signs go on a square tile. They are uneven, so that the rows do not show."""

ANCHOR = (
    "M0-2.4V5M-2.4-.8H2.4M-4 1.6Q-3.2 5 0 5Q3.2 5 4 1.6"
    "M-1.2-3.6a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0"
)
MARKS: dict[PinMark, tuple[str, str, str]] = {
    "town": ("#fff", INK, "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    "fortress": (
        "#fff",
        INK,
        "M0-9.5L3.2-4.4L9-2.9L5.1 1.7L5.6 7.7L0 5.4L-5.6 7.7L-5.1 1.7L-9-2.9L-3.2-4.4Z",
    ),
    "depot": (INK, "none", "M-2.2-2.2H2.2V2.2H-2.2Z"),
    "port": ("none", DEEP, ANCHOR),
    "sea": (SEA, DEEP, "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0M-3 0q1.5-2.4 3 0t3 0"),
    "siege": (
        "#ffc34d",
        "#8c2a00",
        "M-13.5 0a13.5 13.5 0 1 0 27 0a13.5 13.5 0 1 0-27 0"
        "M-10 0a10 10 0 1 1 20 0a10 10 0 1 1-20 0",
    ),
    "battle": (
        "#ffc34d",
        "#8c2a00",
        "M0-17L4-10L12-12L10-4L17 0L10 4L12 12L4 10L0 17L-4 10L-12 12L-10 4L-17 0L-10-4L-12-12"
        "L-4-10ZM-6 6L6-6M6 6L-6-6M-5.5 1.5L-1.5 5.5M5.5 1.5L1.5 5.5",
    ),
}
"""Fill, outline and shape, about a place's position."""

MARK_RADII: dict[PinMark, float] = {"fortress": 8, "siege": 13, "battle": 15}
"""Any other mark keeps 5 clear."""
BADGE_OFFSETS: dict[PinMark, str] = {"port": "-12 -4"}

COUNTER = (44, 18)
"""The width and height of a counter with a figure on it."""

SPOTS: dict[SpotStyle, tuple[str, str, str]] = {
    "place": ("#fbf6e9", DEEP, INK),
    "visited": (SIDES[0], SIDES[0], "#ffffff"),
    "danger": (SIDES[1], SIDES[1], "#ffffff"),
    "blank": ("#cfd6db", FAINT, INK),
    "port": (INK, INK, "#ffffff"),
    "choice": (GOLD, GOLD, INK),
}
"""Fill, outline and text."""


def side_colour(side: int) -> str:
    return SIDES[side % len(SIDES)]


@lru_cache(maxsize=256)
def mixed(colour: str, other: str, share: float) -> str:
    """One colour with a share of another. Each is written as in `#1f5fa8`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(ours + share * (theirs - ours)) for ours, theirs in pairs).hex()
