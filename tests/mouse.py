"""Tries what a rule set offers the mouse, as the console would."""

from decklog.console.fields import form_of
from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import Button, choices_in
from decklog.domain.scene import Unit
from decklog.domain.schema import plain
from decklog.session.turn import Turn, label_of


def turn_of(campaign):
    return Turn(campaign._session, campaign.head)


def give(campaign, *orders):
    for order in orders:
        campaign.order(plain(order))


def choices(campaign, unit=""):
    turn = turn_of(campaign)
    return {label_of(c): c for c in choices_in(turn.unit_prompt(unit) if unit else turn.prompt())}


def boxes(campaign, offer):
    """What each control of an offer's form starts with."""
    return {f.name: f.value for f in form_of(offer.order, turn_of(campaign).fields(offer))}


def orders_of(campaign, choice, typed=None):
    if isinstance(choice, Button):
        return choice.orders
    return (turn_of(campaign).filled(choice.order, boxes(campaign, choice) | (typed or {})),)


def press(campaign, label, unit="", typed=None):
    give(campaign, *orders_of(campaign, choices(campaign, unit)[label], typed))


def play_at_random(campaign, random, steps):
    """Checks all that the side to move is offered, and gives some of it. Returns the kinds given.

    `campaign` is the umpire's.
    """
    kinds = set()
    for _ in range(steps):
        turn = turn_of(campaign)
        if not turn.is_to_move:
            break
        seat, scene = campaign.seen_by(turn.seat), turn.view.game.scene()
        names = [shape.name for shape in scene.units if isinstance(shape, Unit)]
        own = [name for name in names if turn.offers(name)]
        assert set(turn.ready) <= set(own)
        offered = []
        for unit in ("", *random.sample(own, min(len(own), 1))):
            offered += [orders_of(seat, choice) for choice in choices(seat, unit).values()]
            at = Point(random.randrange(scene.width), random.randrange(scene.height))
            clicks = (turn.pointed(unit, at), *(turn.pointed_at(unit, name) for name in names))
            offered += [(order,) for order in random.sample(clicks, min(len(clicks), 4)) if order]
            offered += [(attack.order,) for attack in turn.attacks(unit)]
        for first, *_ in offered:
            turn.outlook(turn.checked(first))
        by_kind = {orders[0].kind: orders for orders in random.sample(offered, len(offered))}
        kind = random.choice([kind for kind in by_kind if kind not in ("concede", "end")])
        give(seat, *by_kind[kind])
        kinds.add(kind)
    return kinds
