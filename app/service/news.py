"""Puts into words what a command has changed. It tells only what a spectator could see."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from decklog.domain.campaign import CampaignState
from decklog.domain.deadline import times_in_words
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.lines import own_line
from decklog.domain.play.referee import Drafted
from decklog.domain.words import listed
from decklog.projections.logbook import Logbook
from decklog.store.rows import Message


def waiting_for(campaign: CampaignState) -> object:
    """There is no news unless a command changes this."""
    request = campaign.waiting and campaign.waiting.request
    asked = campaign.awaited, campaign.to_consent, request
    return asked, campaign.typed, campaign.game.turn(), campaign.deadline


class News(NamedTuple):
    """A command from `seat`, with the open view `before` it and the entries that it will write."""

    log: Logbook
    seat: str
    before: CampaignState
    draft: Sequence[Drafted]

    def messages(self, side: str, *, titled: bool) -> Iterator[Message]:
        """Yields those for one side, or with a blank, those for the whole campaign.

        Unless they are `titled`, they name sides by their keys.
        """
        before, after = self.before, self.draft[-1].views[PLAYER]
        name = after.game.title_of if titled else str
        if typing := self._typing(after, name):
            yield Message(typing)
        if (waiting := after.waiting) and waiting.request:
            if not (before.waiting and before.waiting.request == waiting.request):
                reminder = Message(f"the dice are waiting for {waiting.seat} to witness.")
                yield reminder.but(request=waiting.request)
            return
        if before.waiting and before.waiting.kind == "witness":
            before = self.log.view(PLAYER, (before.waiting.order or before.waiting.since) - 1)
        if text := whose_move(before, after, self.seat, side, name):
            yield Message(text)

    def _typing(self, after: CampaignState, name: Callable[[str], str]) -> str:
        """Returns the message about a die that was typed into a game of fair dice, if one was."""
        if after.dice == "table":
            return ""
        if after.typed.seen > self.before.typed.seen:
            view, recall = self.before, partial(self.log.recalled, PLAYER)
            for entry, event, views in self.draft:
                if entry.n == after.typed.latest:
                    line = own_line(view, entry, event, views[PLAYER], recall)
                    return (
                        f"a player's own die or card was typed in, at entry {line.n}. {line.text}"
                    )
                view = views[PLAYER]
        if after.typed.sealed > self.before.typed.sealed and after.waiting:
            return f"{name(after.waiting.seat)} is typing in a secret throw."
        return ""


def whose_move(
    before: CampaignState,
    after: CampaignState,
    mover: str,
    side: str = "",
    name: Callable[[str], str] = str,
) -> str:
    """Says whom the campaign has begun to wait for, if that concerns the `side`."""
    if after.finished and not before.finished:
        return "the campaign has ended."
    if after.proposal and after.to_consent and after.proposal != before.proposal:
        asker, others = name(after.proposal.agreed[0]), listed(map(name, after.to_consent))
        wanted = "to type in dice" if after.proposal.correction.order else "for a correction"
        if after.proposal.correction.is_by_hand:
            wanted = "for a change by hand"
        if not side or side in after.to_consent:
            return f"{asker} asks {wanted}, which waits for the consent of {others}."
    called = [
        seat
        for seat in after.awaited
        if seat in after.players
        and side in ("", seat)
        # The whole club need not hear a player told of the turn that he has just begun.
        and (seat not in before.awaited or ((side or seat != mover) and _anew(seat, before, after)))
    ]
    if not called:
        return ""
    if (deadline := after.deadline) and (timed := [s for s in called if s in deadline.since]):
        due = times_in_words({name(seat): deadline.due(seat) for seat in timed})
        return f"your move, {listed(map(name, called))}. The deadline is {due}."
    return f"your move, {listed(map(name, called))}."


def _anew(side: str, before: CampaignState, after: CampaignState) -> bool:
    """Whether a side that was awaited already now has another turn, or another deadline."""
    if after.deadline and (
        not before.deadline or before.deadline.due(side) != after.deadline.due(side)
    ):
        return True
    return before.game.turn() != after.game.turn()
