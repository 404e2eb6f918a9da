"""The orders of Western Approaches. A square is written `12-7`: so far east, and so far north."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.system import Name, Order


class Lay(Order, tag="lay"):
    """Lay sea cards on these squares. They are lettered in turn."""

    at: Annotated[tuple[Name, ...], Meta(min_length=1)]


class Hide(Order, tag="hide"):
    """Secretly put a vessel under a card. A submarine is submerged unless you say otherwise."""

    vessel: Name
    card: Name
    surfaced: bool = False


class Drift(Order, tag="drift"):
    """Move sea cards one square, in a direction such as NW."""

    cards: Annotated[tuple[Name, ...], Meta(min_length=1)]
    direction: Name


class Ready(Order, tag="ready"):
    """Finish with the sea cards."""


class Steam(Order, tag="steam"):
    """Move the rest of the convoy east, steering round whatever is in the way."""


class Move(Order, tag="move"):
    """Move a vessel. `turns` is her turn in each square entered; negative is to port."""

    vessel: Name
    speed: int | None = None
    turns: tuple[int, ...] = ()
    evade: bool = False
    dive: bool = False
    ram: bool = False
    charges: bool = True


class Spot(Order, tag="spot"):
    """Look out before moving. She cannot then look out or fire after her move."""

    vessel: Name


class Fire(Order, tag="fire"):
    """Fire every gun that bears, or the one that is named."""

    vessel: Name
    target: Name
    gun: str = ""


class Torpedo(Order, tag="torpedo"):
    """Launch torpedoes, in a direction such as NW."""

    vessel: Name
    direction: Name
    count: int = 1


class Search(Order, tag="search"):
    """In place of firing, search a card or a submerged boat with ASDIC."""

    vessel: Name
    target: Name


class Dive(Order, tag="dive"):
    """Take a submerged boat one level down."""

    vessel: Name


class Rise(Order, tag="rise"):
    """Bring a submerged boat one level up."""

    vessel: Name


class Done(Order, tag="done"):
    """End this activation, or pass for a hidden vessel. With all=yes, the rest hold course too."""

    all: bool = False


VesselOrder = Move | Spot | Fire | Torpedo | Search | Dive | Rise
ORDERS = (Lay, Hide, Drift, Ready, Steam, Move, Spot, Fire, Torpedo, Search, Dive, Rise, Done)
