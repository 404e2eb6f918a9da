"""The log in plain words. Systems tell their own facts and orders; this tells the rest."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import msgspec

from decklog.domain.campaign import CampaignState, Recall, Waiting, folds
from decklog.domain.chance.dice import dice_name
from decklog.domain.dates import with_date
from decklog.domain.deadline import length_in_words
from decklog.domain.frozen import Frozen
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import (
    OPEN,
    PLAYER,
    holds_only_notes,
    is_for_battles,
    owner_of,
    seat_title,
)
from decklog.domain.log.shares import HOST
from decklog.domain.narration import chance, corrections
from decklog.domain.narration.witnesses import claim_of
from decklog.domain.play.free import WHIM
from decklog.domain.play.orders import order_in_words
from decklog.domain.play.views import ViewAt
from decklog.domain.system import Mark, Telling, Weight
from decklog.domain.words import counted, listed, sentence, side_title

SEALED = "sealed"
_ALTERED = {"retitle": "retitled", "rewrite": "rewritten", "hide": "hidden", "restore": "restored"}


class LogLine(Frozen):
    """One entry in words. `event` is the stored event, or None if the reader may not see it.

    It is `undone` if it was part of play that has since been rewound or taken back. `date` is
    the date in the game, which in a battle is the campaign's, and `time` is when it was written.
    """

    n: int
    lane: str
    kind: str
    time: str
    text: str
    weight: Weight
    chapter: str
    event: dict[str, Any] | None
    turn: int = 0
    undone: bool = False
    mark: Mark = ""
    date: str = ""

    @property
    def heading(self) -> str:
        """Its chapter, with the date."""
        return with_date(self.chapter, self.date)


def tell(
    view: CampaignState, entries: Iterable[Entry], seat: str, view_at: ViewAt
) -> Iterator[LogLine]:
    """Lines for the entries that follow `view`, with sealed ones already sealed.

    An entry of another side's opened lane is told from that side's view, which it was written for.
    """
    others: dict[str, CampaignState] = {}
    for entry in entries:
        event = None if entry.is_sealed else view.read(entry)
        own, owner = folds(seat, entry), owner_of(entry.lane)
        if event is None:
            telling = Telling(f"A sealed entry, which only {_title(view, owner)} may read.")
        elif own or holds_only_notes(entry.lane) or owner not in view.sides:
            telling = _telling(view, entry, event, partial(view_at, seat))
        else:
            others[owner] = others.get(owner) or view_at(owner, entry.n - 1)
            telling = _telling(others[owner], entry, event, partial(view_at, owner))
        after = view.apply(entry, event if own else None, partial(view_at, seat))
        yield line_for(entry, event, telling, view if telling.closes else after)
        view = after
        for side, other in others.items():
            others[side] = other.apply(
                entry, event if folds(side, entry) else None, partial(view_at, side)
            )


def own_line(
    before: CampaignState, entry: Entry, event: events.Event, after: CampaignState, recall: Recall
) -> LogLine:
    """The line for an entry that the seat folds, given the seat's view before and after it."""
    telling = _telling(before, entry, event, recall)
    return line_for(entry, event, telling, before if telling.closes else after)


def opening_line(entry: Entry, view: CampaignState) -> LogLine:
    source = f" from entry {view.parent.n} of another campaign" if view.parent else ""
    text = f"{view.title} begins{source}, with {dice_mode(view)}."
    return line_for(entry, view.read(entry), Telling(text, Weight.RESULT), view)


def line_for(
    entry: Entry, event: events.Event | None, telling: Telling, view: CampaignState
) -> LogLine:
    game = view.game.current
    return LogLine(
        n=entry.n,
        lane=entry.lane,
        kind=event.kind if event else SEALED,
        time=event.time if event else "",
        text=telling.text,
        weight=telling.weight,
        chapter=game.system.chapter(game.state),
        event=_fields(entry, event) if event else None,
        mark=telling.mark,
        turn=game.system.turn(game.state),
        date=view.game.system.date(view.game.state),
    )


def _fields(entry: Entry, event: events.Event) -> dict[str, Any]:
    """The event as plain data, with a photograph's size in place of the picture."""
    fields: dict[str, Any] = msgspec.json.decode(entry.event)
    if isinstance(event, events.PhotographAdded):
        del fields["jpeg"]
        fields["bytes"] = len(event.jpeg)
    return fields


def dice_mode(campaign: CampaignState) -> str:
    if campaign.dice == "table":
        return "the players' own dice" + ("" if campaign.seed is None else ", for practice")
    if campaign.seed is not None:
        return "practice dice, which anyone can foresee"
    return "fair dice only" if campaign.dice == events.FAIR_ONLY else "fair dice"


def typed_in(campaign: CampaignState) -> str:
    """Counts the typed dice in a fair campaign, as in `2 typed in`. It is blank if none were."""
    seen, sealed = campaign.typed.seen, campaign.typed.sealed
    if campaign.dice == "table":
        return ""
    counts = {f"{seen:,} typed in": seen, f"up to {sealed:,} typed in secret": sealed}
    return listed(words for words, count in counts.items() if count)


def prompt(waiting: Waiting) -> str:
    """What a paused order wants, as far as the reader may know it."""
    if waiting.afresh:
        return _rejoining(waiting.seat, waiting.request)
    return _asking(waiting.seat, waiting.kind, waiting.question)


def _rejoining(witnesses: str, request: int) -> str:
    return (
        f"The request at entry {request} was cancelled after it had taken a share from "
        f"{witnesses}. Waiting for {witnesses} to join afresh, or to be dismissed."
    )


def _asking(seat: str, wants: events.Wanted, question: events.Question | None) -> str:
    if wants == "witness":
        return sentence(
            f"Waiting for {seat} to witness the dice{f': {question.prompt}' if question else ''}"
        )
    if question is None:
        return f"Waiting for {seat}."
    if wants == "dice":
        dice = dice_name(question.count, question.sides, question.labels)
        return sentence(f"Throw {dice}: {question.prompt}")
    if question.deck:
        return sentence(f"Draw a card from {question.deck}: {question.prompt}")
    if wants == "card":
        act = (
            "Shuffle the whole pack and turn a card" if question.shuffled else "Turn the next card"
        )
        return sentence(f"{act}: {question.prompt}")
    options = listed(question.options, "or")
    return f"{sentence(question.prompt)} {seat_title(seat)} to choose: {options}."


def _telling(before: CampaignState, entry: Entry, event: events.Event, recall: Recall) -> Telling:
    game = before.game.current
    match event:
        case events.Fact():
            return game.system.narrate(game.state, event)
        case events.OrderGiven():
            return _order(before, event)
        case events.DiceRolled(rule=WHIM.rule):
            return Telling("The automaton throws a fair die to make up its mind.")
        case events.DiceRolled() | events.CardDrawn():
            is_unusual = event.source == "table" and before.dice != "table"
            weight = Weight.NEWS if is_unusual or chance.is_whole_result(event) else Weight.DETAIL
            return Telling(_marked(before, event, chance.chance_text(event)), weight)
        case events.RollRead():
            return Telling(_marked(before, event, chance.result_text(event)), Weight.NEWS)
        case events.CardMoved():
            return Telling(_marked(before, event, chance.move_text(event)), Weight.NEWS)
        case events.TableSet() | events.DeckSet() | events.DeadlineSet():
            return _setting(before, event)
        case events.OrderPaused(wants="dice" | "card", question=None) if before.dice != "table":
            return Telling(f"Waiting for {event.awaits} to type in a secret throw.", Weight.NEWS)
        case events.NoteWritten() | events.NoteChanged() | events.PassageEdited():
            return _journalled(before, event, entry.lane)
        case events.OrderAbandoned(reason=reason):
            return Telling(f"The order at entry {event.cause} is abandoned: {reason}.", Weight.NEWS)
        case events.OrderWithdrawn(by=by, order=order):
            whose = "" if by == PLAYER else f" by {corrections.party_in(before, by)}"
            return Telling(f"The order at entry {order} is taken back{whose}.", Weight.RESULT)
        case events.BattleBegun(scenario=scenario, system=system, seats=seats):
            text = f"{scenario['title']} is fought under the {system} rules.{_parts_in(seats)}"
            return Telling(text, Weight.NEWS)
        case events.BattleEnded():
            return Telling("The battle is over.", Weight.RESULT)
        case events.StateCorrected():
            return corrections.override_in_words(before, entry, event, recall)
    if text := corrections.in_words(before, event):
        return Telling(text, Weight.NEWS)
    return Telling(_housekeeping(before, event))


def _title(view: CampaignState, name: str) -> str:
    """A side's title. Any other name is left as it is."""
    return view.game.title_of(name) if name in view.sides else name


def _marked(before: CampaignState, event: events.Event, text: str) -> str:
    return f"Epilogue, unwitnessed. {text}" if 0 < before.epilogue == event.cause else text


def _housekeeping(before: CampaignState, event: events.Event) -> str:
    match event:
        case events.OrderPaused() if event.afresh:
            return _rejoining(event.awaits, event.cancelled)
        case events.OrderPaused():
            return _asking(event.awaits, event.wants, event.question)
        case events.OrderResumed():
            return (
                "It has been witnessed." if event.witnessed else "The question has been answered."
            )
        case events.AnswerGiven(repeats=repeats) if repeats:
            return f"As at entry {repeats}: {event.shown or event.value}."
        case events.AnswerGiven(by=by):
            whose = "" if by == PLAYER else f" from {_title(before, by)}"
            return f"Answer{whose}: {event.shown or event.value}."
        case events.KeeperJoined(keeper=keeper):
            who = "The host" if keeper == HOST else f"The witness {keeper}"
            commits = f"{who} commits to every fair die and card from here on"
            if wasted := counted(len(event.abandoned), "request") if event.abandoned else "":
                commits += f", and reports {wasted} that took a share and gave no throw"
            return f"{commits}. It {claim_of(event.runs_in)}." if event.runs_in else f"{commits}."
        case events.KeeperLeft(keeper=keeper, ended=True):
            return f"The witness {keeper} leaves, since the campaign has ended."
        case events.KeeperLeft(keeper=keeper):
            return f"The keeper {keeper} leaves."
        case events.ChanceRequested(purpose=purpose):
            return sentence(f"The witnesses are asked for their shares: {purpose}")
        case events.LanesOpened(lanes=lanes, through=through):
            owners = listed(dict.fromkeys(_title(before, owner_of(lane)) for lane in lanes))
            where = " in the battle" if all(map(is_for_battles, lanes)) else ""
            return f"The secrets of {owners}{where} are opened, up to entry {through}."
    return f"An event of the kind {event.kind}."


def _parts_in(seats: Mapping[str, str]) -> str:
    """Who takes which part, where a battle's rules have their own names for the sides."""
    parts = [
        f"{side_title(side)} for {seat_title(seat)}"
        for side, seat in seats.items()
        if seat not in (side, PLAYER)
    ]
    return f" They say {listed(parts)}." if parts else ""


def _setting(before: CampaignState, event: events.Shelved | events.DeadlineSet) -> Telling:
    if not isinstance(event, events.DeadlineSet):
        return chance.shelving(before.shelf, event)
    if not event.seconds:
        return Telling("There is no longer a deadline.", Weight.NEWS)
    length = length_in_words(event.seconds)
    return Telling(f"A deadline is set: each side has {length} for its move.", Weight.NEWS)


def _order(before: CampaignState, given: events.OrderGiven) -> Telling:
    text = order_in_words(before.game, given.order)
    if given.automaton and before.game.system.opening_order(before.game.state):
        return Telling(sentence(f"Decklog: {text}"))
    player = "" if given.player == given.by else given.player
    hand = "automaton" if given.automaton else player
    who = "Order" if given.by == PLAYER else before.game.title_of(given.by)
    if given.overdue:
        missed = f"{who} missed the deadline, so the umpire gave its order: {text}"
        return Telling(sentence(missed), Weight.NEWS)
    return Telling(sentence(f"{who} ({hand}): {text}" if hand else f"{who}: {text}"))


def _journalled(before: CampaignState, event: events.Journalled, lane: str) -> Telling:
    if isinstance(event, events.PassageEdited):
        verb, who = _ALTERED[event.alteration], corrections.party_in(before, event.by)
        return Telling(f"A part of the story, {event.key}, is {verb} by {who}.")
    writer = _title(before, event.player or event.by)
    by = "" if writer == PLAYER else f" by {writer}"
    label = "Note" if lane == OPEN else "Private note"
    match event:
        case events.NoteWritten():
            return Telling(f"{label}{by}{_saying(event.text)}", Weight.NEWS)
        case events.NoteEdited():
            return Telling(f"{label} {event.note}, as edited{by}{_saying(event.text)}", Weight.NEWS)
        case events.PhotographAdded():
            text = f"A photograph for note {event.note}{_saying(event.caption)}"
        case events.PhotographRemoved():
            text = f"Photograph {event.photograph} is removed from note {event.note}{by}."
        case _:
            text = f"{label} {event.note} is withdrawn{by}."
    return Telling(text, Weight.RESULT)


def superseded(n: int, kind: str, note: int, later: Iterable[events.NoteChanged]) -> str:
    """What is told in place of entry `n`, of that note, if one of the `later` changes undoes it."""
    is_photograph, fate = kind == "photograph.added", ""
    for change in (change for change in later if change.note == note):
        match change:
            case events.NoteWithdrawn():
                fate = "withdrawn"
            case events.NoteEdited() if not is_photograph:
                fate = "edited"
            case events.PhotographRemoved() if change.photograph == n:
                fate = "removed"
    return fate and sentence(f"A {'photograph' if is_photograph else 'note'}, since {fate}")


def _saying(text: str) -> str:
    return f": {text}" if text else "."
