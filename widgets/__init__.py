"""The notebook front end. It holds no rules, and reads campaigns only through their handles."""

from decklog.widgets.library import Library
from decklog.widgets.planner import Planner
from decklog.widgets.replay import Replay
from decklog.widgets.sides import Sides

__all__ = ["Library", "Planner", "Replay", "Sides"]
