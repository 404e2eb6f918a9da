"""The look of every picture. Widths are in pixels."""

from decklog.domain.scene import LineStyle, PinMark, RegionStyle, Silhouette, SpotStyle

SEA = "#e4edf2"
INK = "#1d2a35"
FAINT = "#7b8d9a"
WRECK = "#55646f"
FIRE = "#f08a00"
DEEP = "#3f6c8e"
MAP_FONT = "Georgia, 'Libertinus Serif', 'DejaVu Serif', serif"
FONT = "'DejaVu Sans', 'Segoe UI', Helvetica, Arial, sans-serif"

SIDES = ("#1f5fa8", "#b5322a", "#2b7d4f", "#7a4aa3", "#8a6414", "#0f7f8a", "#d4600a", "#2e2e33")
"""In the order of the scene's `COLOUR_NAMES`."""

EMBLEMS = (
    "",
    "M-34 0L-22-11L-10 0L-22 11Z",
    "M-34-11h8v22h-8ZM-18-11h8v22h-8Z",
    "M-33 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0ZM-26 0a4 4 0 1 1 8 0a4 4 0 1 1-8 0Z",
    "M-26-12h8v8h8v8h-8v8h-8v-8h-8v-8h8Z",
    "M-35 10L-22-12L-9 10Z",
    "M-36-4h28v8h-28Z",
    "M-34-12h12v24h12v-12h-24Z",
)
"""On a side's units, so that they differ by more than colour. The scene's `EMBLEM_NAMES` say what
they are. Each fits the stern of a hull."""

ENLARGED_EMBLEMS: dict[Silhouette, str] = {
    "counter": "scale(2.8) translate(22 0)",
    "garrison": "translate(0 9) scale(2.3) translate(22 0)",
    "column": "scale(1.9) translate(22 0)",
}
"""The emblems after the diamond are finer, so they fill a map symbol to be told apart."""

LINES: dict[LineStyle, tuple[str, float, tuple[int, ...]]] = {
    "grid": ("#c3d2dc", 1, ()),
    "route": ("#9db1bf", 2, ()),
    "travelled": (SIDES[0], 4, ()),
    "wake": ("#ffffff", 2.5, ()),
    "gunfire": ("#c77700", 1.2, ()),
    "torpedo": (INK, 1.2, (5, 4)),
    "road": ("#b89f74", 1.4, ()),
    "march": (INK, 2.2, (6, 4)),
    "arc": ("#2b7d4f", 1, ()),
    "track": (FAINT, 0.9, (3, 2)),
    "plan": ("#2b7d4f", 3.5, ()),
    "river": ("#78a6c9", 1.6, ()),
    "trail": ("#8a6a3b", 1.1, (4, 3)),
    "lane": ("#5f87a6", 1.3, (2, 4)),
    "highway": ("#9c7a48", 1.6, ()),
    "advance": (INK, 2.6, ()),
    "border": (WRECK, 1.6, ()),
}
"""Colour, width and dashes."""

REGIONS: dict[RegionStyle, tuple[str, float, str]] = {
    "land": ("#f5f0e1", 1, "#a9b8c2"),
    "water": ("#cfe1ec", 1, "#8fa9b9"),
    "reach": ("#2b7d4f", 0.16, "#2b7d4f"),
    "smoke": (FAINT, 0.55, FAINT),
    "sight": ("#2b7d4f", 0.05, "#9cc3ac"),
    "objective": (FIRE, 0.15, FIRE),
    "territory": (FAINT, 0, FAINT),
    "forest": ("#9dbb87", 0.35, "none"),
    "hills": ("#d6c08f", 0.32, "none"),
    "marsh": ("#a5c6bd", 0.45, "none"),
    "desert": ("#f0dc9c", 0.55, "none"),
    "mountains": ("#b3a595", 0.45, "none"),
    "shallows": ("#b4d0e2", 0.3, "#c3d8e6"),
}
"""Fill, its opacity, and outline."""

WASH = 0.13
"""The opacity of a side's colour on its territory."""
TINTS = {SIDES[0]: "#1f58ff", SIDES[3]: "#a838d0", SIDES[4]: "#d19a00", SIDES[5]: "#00b0c0"}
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

MARKS: dict[PinMark, tuple[str, str, str]] = {
    "town": ("#fff", INK, "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    "fortress": (
        "#fff",
        INK,
        "M0-9.5L3.2-4.4L9-2.9L5.1 1.7L5.6 7.7L0 5.4L-5.6 7.7L-5.1 1.7L-9-2.9L-3.2-4.4Z",
    ),
    "depot": (INK, "none", "M-2.2-2.2H2.2V2.2H-2.2Z"),
    "port": (
        "none",
        DEEP,
        "M0-2.4V5M-2.4-.8H2.4M-4 1.6Q-3.2 5 0 5Q3.2 5 4 1.6"
        "M-1.2-3.6a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0",
    ),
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

COUNTER = (40, 14)
"""The width and height of a counter with a figure on it."""
COUNTERS: dict[Silhouette, str] = {
    "counter": "M-20-7H20V7H-20Z",
    "warship": "M-22-7H22Q21 3 15 7H-15Q-21 3-22-7Z",
    "garrison": "M-20-10h6v3h5v-3h6v3h6v-3h6v3h5v-3h6V7H-20Z",
}

SPOTS: dict[SpotStyle, tuple[str, str, str]] = {
    "place": ("#ffffff", FAINT, INK),
    "visited": (SIDES[0], SIDES[0], "#ffffff"),
    "danger": (SIDES[1], SIDES[1], "#ffffff"),
    "blank": ("#cfd6db", FAINT, INK),
    "port": (INK, INK, "#ffffff"),
}
"""Fill, outline and text."""

OUTLINES: dict[Silhouette, str] = {
    "merchant": "M50 0Q40-17 22-17H-42Q-50-17-50-8V8Q-50 17-42 17H22Q40 17 50 0Z",
    "warship": "M50 0Q25-12 0-12H-44L-50-6V6L-44 12H0Q25 12 50 0Z",
    "capital-ship": "M50 0Q25-14-5-14Q-40-14-50-4V4Q-40 14-5 14Q25 14 50 0Z",
    "submarine": "M50 0Q30-8 10-8V-18H-10V-8Q-35-7-50 0Q-35 7-10 8H10Q30 8 50 0Z",
    "aircraft": (
        "M50 0L40-7H18L2-50H-12L-6-7H-32L-42-22H-50L-46 0L-50 22H-42L-32 7H-6L-12 50H2L18 7H40Z"
    ),
    "column": "M50 0L-45-45L-20 0L-45 45Z",
    "garrison": "M-42-42H-22V-24H-10V-42H10V-24H22V-42H42V42H-42Z",
    "counter": "M-50-50H50V50H-50Z",
    "card": "M-36-50H36V50H-36Z",
}
"""Each is 100 long, and points east."""


def side_colour(side: int) -> str:
    return SIDES[side % len(SIDES)]
