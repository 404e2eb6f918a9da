"""Handing a side to the automaton, which plays while the player watches."""

import time

from decklog.console.address import Address
from decklog.console.messages import Again
from decklog.console.screens.controls import Control, at_rest
from decklog.console.visit import Visit, act
from decklog.domain.campaign import CampaignState
from decklog.session import orders

_BURST = 0.25
"""The seconds for which it plays before the map is drawn again."""


def controls(visit: Visit, side: str) -> list[Control]:
    """`side` is the one to hand over. The umpire's "the rest" is for every side."""
    view, is_own = visit.view, visit.session.seat == side
    if not view.game.current.system.has_automaton or view.finished:
        return []
    whom = visit.title_of(side) if is_own else "every side"
    dice = " Decklog will throw the dice, in place of your own." if view.dice == "table" else ""
    question = f"Let the automaton play {whom} until you stop it? That may end the campaign.{dice}"
    spans = {"order": "Give one order for me", "turn": "Play this turn for me"}
    if view.game.battle:
        spans["battle"] = "Play the rest of this battle"
    return [
        *(
            Control(text, None, "automaton.play", {"span": s, "side": side})
            for s, text in spans.items()
        ),
        Control(
            "Play the rest", None, "automaton.play", {"span": "rest", "side": side}, "", question
        ),
    ]


@act
def play(visit: Visit) -> Address:
    session, span = visit.session, visit.values["span"]
    is_for_all = span in ("battle", "rest") and session.seat not in visit.view.sides
    side = None if is_for_all or not visit.view.sides else visit.values["side"]
    began, until = visit.values["began"] or _stage(visit.view, span), time.monotonic() + _BURST
    while orders.play(session, 1, side, "fair" if span in ("battle", "rest") else None).lines:
        if span == "order" or _stage(session.view(), span) != began:
            break
        if time.monotonic() > until:
            visit.again = Again("The automaton is playing.", {"began": began}, seconds=0.3)
            break
    if session.head == visit.head and not visit.values["began"]:
        visit.say("The automaton has no order to give just now.")
    return at_rest(visit.address)


def _stage(view: CampaignState, span: str) -> str:
    """It plays for as long as this stays the same."""
    game = view.game.current
    if span == "turn":
        return f"{game.system.turn(game.state)} {game.system.chapter(game.state)}"
    return str(span == "battle" and view.game.battle is not None)
