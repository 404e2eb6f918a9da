"""The look of every picture. Widths are in pixels."""

from decklog.domain.scene import LineStyle, RegionStyle, Silhouette, SpotStyle

SEA = "#e4edf2"
INK = "#1d2a35"
FAINT = "#7b8d9a"
WRECK = "#55646f"
FIRE = "#f08a00"
FONT = "'DejaVu Sans', 'Segoe UI', Helvetica, Arial, sans-serif"

SIDES = ("#1f5fa8", "#b5322a", "#2b7d4f", "#7a4aa3", "#8a6414", "#0f7f8a")

EMBLEMS = (
    "",
    '<path d="M-34 0L-22-11L-10 0L-22 11Z" fill="#fff" stroke="#000" stroke-width="4"/>',
    '<path d="M-30-11V11M-16-11V11" stroke="#000" stroke-width="6"/>',
)
"""On a side's units, so that they differ by more than colour."""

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
}
"""Colour, width and dashes."""

REGIONS: dict[RegionStyle, tuple[str, float, str]] = {
    "land": ("#f5f0e1", 1, "#a9b8c2"),
    "water": ("#cfe1ec", 1, "#8fa9b9"),
    "reach": ("#2b7d4f", 0.16, "#2b7d4f"),
    "smoke": (FAINT, 0.55, FAINT),
    "sight": ("#2b7d4f", 0.05, "#9cc3ac"),
    "objective": (FIRE, 0.15, FIRE),
}
"""Fill, its opacity, and outline."""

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
}
"""Each is 100 long, and points east."""
