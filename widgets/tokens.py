"""Dice and cards, drawn."""

from decklog.domain.chance.cards import card_name

_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""The places of each face's pips, on a grid of nine."""
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def die(face: int, sides: int) -> str:
    if sides > 6:
        return f'<b class="die" title="d{sides:d}">{face:d}</b>'
    spots = (divmod(int(place), 3) for place in _PIPS[face])
    pips = "".join(f'<circle cx="{4 + 5 * x}" cy="{4 + 5 * y}" r="1.7"/>' for y, x in spots)
    return f'<svg class="die" viewBox="0 0 18 18" role="img" aria-label="{face}">{pips}</svg>'


def card(name: str) -> str:
    return f'<b class="card {name[-1]}" title="{card_name(name)}">{name[:-1]}{_SUITS[name[-1]]}</b>'
