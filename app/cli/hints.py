"""Works out what a player can do next, and the command that does it."""

from collections.abc import Iterator, Sequence

from decklog.api.campaign import Campaign
from decklog.api.witness import dismissal
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.schema import plain
from decklog.domain.system import Offer, Order
from decklog.domain.words import listed
from decklog.render.text import quoted
from decklog.service.seat_tokens import SPECTATOR
from decklog.session.deadline import obstacles
from decklog.session.moment import Moment, Pause, dice_notice
from decklog.session.orders import is_to_move
from decklog.session.session import session_of

_DICE_THAT_PEOPLE_OWN = (2, 3, 4, 6, 8, 10, 12, 20, 100)


def next_steps(campaign: Campaign) -> list[str]:
    now = campaign.at()
    asked = [now.proposal, *_to_consent(campaign)] if now.proposal else []
    own_dice = dice_notice(session_of(campaign).view())
    notice = [line for line in (own_dice, *_deadline(campaign)) if line]
    if waiting := now.waiting:
        return [*notice, waiting.prompt, *_to_answer(campaign, waiting), *asked]
    return [*notice, now.situation, *_to_play(campaign, now), *asked]


def _deadline(campaign: Campaign) -> list[str]:
    if not (deadline := campaign.deadline):
        return []
    if campaign.token_seat not in (None, UMPIRE):
        return [deadline.in_words()]
    reasons = obstacles(session_of(campaign), deadline.overdue)
    lines = [deadline.in_words(), *dict.fromkeys(reasons.values())]
    if len(reasons) < len(deadline.overdue):
        lines.append(f"For the umpire: decklog deadline {quoted(campaign.name)} --go-on")
    return lines


def _to_consent(campaign: Campaign) -> list[str]:
    if campaign.side in (*campaign.to_consent, UMPIRE):
        return [f"To answer: decklog consent {command_for(campaign)} [--no]"]
    if not has_one_seat(campaign):
        return [f"To answer: decklog consent {quoted(campaign.name)} --as SIDE [--no]"]
    return [f"To withdraw: decklog consent {command_for(campaign)} --no"] if campaign.side else []


def _to_witness(campaign: Campaign, afresh: Sequence[str]) -> list[str]:
    name = command_for(campaign)
    watch = f"decklog watch {name}"
    if afresh:
        return [
            f"Next, for {listed(afresh)}: decklog witness {quoted(campaign.name)} --go-on",
            f"Or, for the umpire: {dismissal(campaign.name, afresh[0])}",
        ]
    if campaign.is_witness:
        others = [f"Then, for the other witnesses: {watch}"] if len(campaign.witnesses) > 1 else []
        return [f"Next: decklog witness {name} --once", *others]
    if campaign.token_seat:
        return [f"Next: {watch}"]
    return [f"Next: {watch}", f"Or, as the witness: decklog witness {name} --name WITNESS --once"]


def _to_answer(campaign: Campaign, waiting: Pause) -> list[str]:
    name = command_for(campaign)
    if waiting.kind == "witness":
        return _to_witness(campaign, waiting.afresh)
    if campaign.token_seat == SPECTATOR or (waiting.secret and has_one_seat(campaign)):
        return [f"Next: decklog watch {name}"]
    if waiting.secret:
        return [f"Next: decklog show {quoted(campaign.name)} --as {waiting.side}"]
    if campaign.side in campaign.about.sides and waiting.side not in (campaign.side, PLAYER):
        return [f"That is for {waiting.side} to answer."]
    if waiting.kind == "dice" and waiting.sides not in _DICE_THAT_PEOPLE_OWN:
        own = f"Or, if you have a way to throw it: decklog answer {name} FACES"
        return [f"Next: decklog answer {name} fair", own]
    example = {"dice": "FACES", "card": "CARD"}.get(waiting.kind, "CHOICE")
    or_fair = "" if waiting.kind == "choice" else "   (or: fair)"
    return [f"Next: decklog answer {name} {example}{or_fair}"]


def _to_play(campaign: Campaign, now: Moment) -> list[str]:
    name = command_for(campaign)
    if now.finished:
        return [f"Next: decklog report {name} -o report.html"]
    if campaign.token_seat == SPECTATOR:
        return [f"Next: decklog watch {name}"]
    if set(now.to_move) <= set(now.automatic):
        return [f"Next: decklog play {name} --side {now.to_move[0]}"]
    offers = campaign.orders()
    if offers and is_to_move(session_of(campaign)):
        return list(_to_order(name, offers))
    if campaign.side in campaign.about.sides:
        whose = f"It is the turn of {listed(now.to_move, 'or')}."
    else:
        whose = f"Orders come from {listed(now.to_move, 'or')}: say which with --as."
    if kinds := ", ".join(dict.fromkeys(offer.order.kind for offer in offers)):
        return [whose, f"At any time: {kinds}. For the details: decklog orders {name}"]
    return [whose]


def _to_order(name: str, offers: list[Offer]) -> Iterator[str]:
    """Yields one whole command, which is safe to paste, and the names of the other orders."""
    first, *others = dict.fromkeys(offer.order.kind for offer in offers)
    yield f"Next: decklog order {name} {as_typed(offers[0].order)}"
    if others:
        yield f"Other orders: {', '.join(others)}. For the details: decklog orders {name}"
    elif offers[1:] or offers[0].choices:
        yield f"For other ways to {first}: decklog orders {name}"


def as_typed(order: Order) -> str:
    """Writes an order as it is typed after `decklog order NAME`."""
    fields = plain(order)
    kind = fields.pop("kind")
    return " ".join((kind, *(f"{key}={quoted(_spelt(value))}" for key, value in fields.items())))


def _spelt(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}={_spelt(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ("; " if any(isinstance(each, dict) for each in value) else ",").join(
            map(_spelt, value)
        )
    return "yes" if value is True else "no" if value is False else str(value)


def command_for(campaign: Campaign) -> str:
    """Returns the words that name this campaign and seat in the next command."""
    implied = campaign.side in (None, campaign.token_seat)
    return quoted(campaign.name) + ("" if implied else f" --as {campaign.side}")


def has_one_seat(campaign: Campaign) -> bool:
    """Says whether the reader has a token for one seat, and so has no use for --as."""
    return campaign.token_seat not in (None, UMPIRE)
