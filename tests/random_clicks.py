"""Plays a game by random clicks, and checks everything that is offered on the way."""

from random import Random

from decklog.console.fields import form_of
from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import Button
from decklog.domain.scene import Region, Spot, Unit
from decklog.domain.schema import plain
from decklog.session.turn import Turn, choices_in


def turn_in(campaign):
    return Turn(campaign._session, campaign._session.head)


def play_by_clicks(umpire, seed, clicks):
    """Returns the kinds of order that were given. A refusal of any of them is raised."""
    random, given = Random(seed), set()
    for _ in range(clicks):
        turn = turn_in(umpire)
        if not turn.is_to_move:
            break
        prompt, unit = turn.prompt(), random.choice(turn.ready or [""])
        assert 0 < len(prompt.text) <= 80
        assert len(prompt.others) <= 2
        general, own = _offered(turn, "", prompt), []
        if unit:
            own = _offered(turn, unit, turn.unit_prompt(unit))
            own += [(attack.order,) for attack in turn.attacks(unit)]
            assert own, f"{unit} glows, but has no order"
        for first, *_ in (*general, *own):
            turn.outlook(turn.checked(first))
            turn.warning(first)
        for order in random.choice(own if own and random.random() < 0.75 else general):
            if turn_in(umpire).seat == turn.seat and turn_in(umpire).is_to_move:
                umpire.seen_by(turn.seat).order(plain(order))
                given.add(order.kind)
    return given


def _offered(turn, unit, prompt):
    """The orders of each button, each form as it opens, and clicks on the marks and the units."""
    every = [c.orders if isinstance(c, Button) else (_sent(turn, c),) for c in choices_in(prompt)]
    points = [mark.at for mark in prompt.marks if isinstance(mark, Spot)]
    points += [ring[0] for mark in prompt.marks if isinstance(mark, Region) for ring in mark.rings]
    names = [each.name for each in turn.view.game.scene().units if isinstance(each, Unit)]
    pointed = [turn.pointed(unit, Point(*at)) for at in points[:: len(points) // 2 + 1]]
    pointed += [turn.pointed_at(unit, name) for name in names if name != unit]
    return every + [(order,) for order in pointed if order]


def _sent(turn, offer):
    fields = form_of(offer.order, turn.fields(offer))
    assert "text" not in {field.control for field in fields}
    return turn.filled(offer.order, {field.name: field.value for field in fields})
