"""What the command line prints. Users' text is never read as markup or as terminal codes."""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import msgspec

from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.narration import Line
from decklog.domain.scene import Sheet
from decklog.domain.system import Offer, Weight
from decklog.domain.words import listed
from decklog.handle.campaign import Campaign
from decklog.handle.moment import Moment
from decklog.handle.results import Written
from decklog.inquiry.presenting import Presentable
from decklog.render.columns import in_columns
from decklog.render.text import printable, quoted
from decklog.store.passes import SPECTATOR

_FEW_LINES = 4
_MOST_LINES = 80
_MOST_CHOICES = 14
_PROCEDURE = ("order.paused", "order.resumed", "answer.given", "chance.requested")


def say(*lines: str, to: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=to)


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value)))


def present(answer: Presentable, page: Path | None, as_json: bool) -> None:
    saved = {"path": str(answer.save(page))} if page else {}
    if as_json:
        print_json(answer.data() | saved)
    else:
        say(f"The page is {saved['path']}" if saved else repr(answer))


def print_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        say(f"{line.n:>5}  {'(undone) ' * line.undone}{line.text}".replace("\n", "\n       "))


def print_sheet(sheet: Sheet) -> None:
    sheet = sheet.without_blank_columns()
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    rows = in_columns((sheet.columns, *sheet.rows), width)
    say(*(["", sheet.title] if sheet.title else []))
    say(*(line.rstrip() for row in rows for line in row))


def print_written(
    campaign: Campaign, written: Written, as_json: bool, *, status: bool = True
) -> None:
    """What a command has just added: all of it if it is short, and otherwise what mattered."""
    written = campaign.witnessed(written)
    if as_json:
        print_json(written)
        return
    if campaign.posting:
        say(f"That is now in {campaign.posting}. Add any more, and send it to your host.")
        return
    lines = [line for line in written.lines if line.kind not in _PROCEDURE]
    own = lines[:1] if lines and lines[0].kind == "order.given" else []
    results = [x for x in lines if x.weight or x.kind in ("dice.rolled", "card.drawn")]
    shown = lines if len(lines) <= _FEW_LINES else own + results
    print_lines(
        shown if len(shown) <= _MOST_LINES else (x for x in lines if x.weight is Weight.NEWS)
    )
    if status or written.waiting:
        say("", *next_steps(campaign))


def next_steps(campaign: Campaign) -> list[str]:
    now = campaign.at()
    asked = [now.proposal, *_to_consent(campaign)] if now.proposal else []
    return [*_to_play(campaign, now), *asked]


def _to_consent(campaign: Campaign) -> list[str]:
    if campaign.side in (*campaign.to_consent, UMPIRE):
        return [f"To answer: decklog consent {command_for(campaign)} [--no]"]
    if not is_tied(campaign):
        return [f"To answer: decklog consent {quoted(campaign.name)} --as SIDE [--no]"]
    return [f"To withdraw: decklog consent {command_for(campaign)} --no"] if campaign.side else []


def _to_witness(campaign: Campaign) -> list[str]:
    name = command_for(campaign)
    watch = f"decklog watch {name}"
    if campaign.is_witness:
        others = [f"Then, for the other witnesses: {watch}"] * (len(campaign.witnesses) > 1)
        return [f"Next: decklog witness {name} --once", *others]
    if campaign.token_seat:
        return [f"Next: {watch}"]
    return [f"Next: {watch}", f"Or, as the witness: decklog witness {name} --name WITNESS --once"]


def _to_play(campaign: Campaign, now: Moment) -> list[str]:
    name = command_for(campaign)
    if waiting := now.waiting:
        if waiting.kind == "witness":
            return [waiting.prompt, *_to_witness(campaign)]
        if campaign.token_seat == SPECTATOR or (waiting.secret and is_tied(campaign)):
            return [waiting.prompt, f"Next: decklog watch {name}"]
        if waiting.secret:
            return [
                waiting.prompt,
                f"Next: decklog show {quoted(campaign.name)} --as {waiting.side}",
            ]
        if campaign.side in campaign.about.sides and waiting.side not in (campaign.side, PLAYER):
            return [waiting.prompt, f"That is for {waiting.side} to answer."]
        example = {"dice": "FACES", "card": "CARD"}.get(waiting.kind, "CHOICE")
        or_fair = "" if waiting.kind == "choice" else "   (or: fair)"
        return [waiting.prompt, f"Next: decklog answer {name} {example}{or_fair}"]
    if now.finished:
        return [now.situation, f"Next: decklog report {name} -o report.html"]
    if campaign.token_seat == SPECTATOR:
        return [now.situation, f"Next: decklog watch {name}"]
    if set(now.to_move) <= set(now.automatic):
        return [now.situation, f"Next: decklog play {name} --side {now.to_move[0]}"]
    if kinds := list(dict.fromkeys(offer.order.kind for offer in campaign.orders())):
        return [now.situation, f"Next: decklog order {name} {' | '.join(kinds)}"]
    if campaign.side in campaign.about.sides:
        return [now.situation, f"It is the turn of {listed(now.to_move, 'or')}."]
    return [now.situation, f"Orders come from {listed(now.to_move, 'or')}: say which with --as."]


def print_offers(offers: Iterable[Offer]) -> None:
    for offer in offers:
        fields = msgspec.to_builtins(offer.order)
        kind = fields.pop("kind")
        typed = (f"{k}={'yes' if v is True else quoted(str(v))}" for k, v in fields.items())
        say("", " ".join((kind, *typed)), f"    {offer.text}")
        for key, choices in offer.choices.items():
            more = len(choices) - _MOST_CHOICES
            shown = ", ".join(map(str, choices[:_MOST_CHOICES])) + f" and {more} more" * (more > 0)
            say(f"    {key}: {shown}")
        keys = (field.encode_name for field in msgspec.structs.fields(offer.order))
        if others := [key for key in keys if key not in fields and key not in offer.choices]:
            say(f"    may also take: {', '.join(others)}")


def command_for(campaign: Campaign) -> str:
    """How to name this campaign and seat in the next command."""
    implied = campaign.side in (None, campaign.token_seat)
    return quoted(campaign.name) + ("" if implied else f" --as {campaign.side}")


def is_tied(campaign: Campaign) -> bool:
    """Whether the reader has a token for one seat, and so no use for --as."""
    return campaign.token_seat not in (None, UMPIRE)
