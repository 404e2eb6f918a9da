"""Flattens latitude and longitude, in a way that keeps distances.

It is the azimuthal equidistant projection, about the middle of the map. Within 300 miles of that
point a distance is right to one part in a thousand, and within 1,000 miles to one in a hundred.
"""

from collections.abc import Sequence
from math import atan2, cos, hypot, radians, sin

from decklog.domain.boards.land import MILE

EARTH_RADIUS = 3_958.8 * MILE


class Projection:
    def __init__(self, places: Sequence[tuple[float, float]]) -> None:
        """`places` are longitude and latitude. The map may lie across the date line."""
        east = [radians(longitude) for longitude, _ in places]
        latitudes = [latitude for _, latitude in places]
        self._east = atan2(sum(map(sin, east)), sum(map(cos, east)))
        self._north = radians(min(latitudes) + max(latitudes)) / 2

    def __call__(self, longitude: float, latitude: float) -> tuple[float, float]:
        """Hundredths of a mile east and north of the middle."""
        east, north = radians(longitude) - self._east, radians(latitude)
        x = cos(north) * sin(east)
        y = cos(self._north) * sin(north) - sin(self._north) * cos(north) * cos(east)
        up = sin(self._north) * sin(north) + cos(self._north) * cos(north) * cos(east)
        scale = EARTH_RADIUS * atan2(hypot(x, y), up) / (hypot(x, y) or 1)
        return x * scale, y * scale
