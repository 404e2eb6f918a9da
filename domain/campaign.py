"""A campaign as one seat knows it, built by applying the entries that the seat may read."""

from bisect import bisect_left
from collections.abc import Callable
from operator import itemgetter

from decklog.domain.chance.shelf import Shelf
from decklog.domain.deadline import Deadline
from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.entries import FORMAT, Entry, read_event
from decklog.domain.log.events import CampaignDice, CampaignStarted, Event, Question, Wanted
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, belongs_to, holds_only_notes, owner_of
from decklog.domain.log.shares import CHAIN_LENGTH, HOST
from decklog.domain.system import Systems
from decklog.domain.words import listed

MOST_UNDOS = 100
"""So many orders may be taken back, one after another."""


class Waiting(Frozen):
    """The order at entry `order` has paused, at entry `since`, for an answer from `seat`.

    `question` is None if the reader may not know it. In a wait for witnesses, `seat` is their
    names and `request` is the entry that asks them. If that was cancelled, `afresh` names those
    who must join again first. `order` is 0 for the roll with which the automaton decides.
    """

    kind: Wanted
    seat: str
    order: int
    since: int
    question: Question | None
    request: int = 0
    afresh: tuple[str, ...] = ()


class KeeperState(Frozen):
    """A keeper's public key and, for each lane, its next commitment and the shares spent."""

    key: str
    commitments: dict[str, str]
    spent: dict[str, int] = {}
    runs_in: str = ""

    def after(self, share: events.Share, lane: str) -> "KeeperState":
        spent = self.spent | {lane: self.spent.get(lane, 0) + 1}
        return self.but(
            commitments=self.commitments | {lane: share.next or share.share}, spent=spent
        )

    def names_next_chain(self, lane: str) -> bool:
        """Whether its next share in the lane is the last of a chain, and must commit to another."""
        return (self.spent.get(lane, 0) + 1) % CHAIN_LENGTH == 0


class Proposal(Frozen):
    """A correction that waits for every player's consent. The first to have `agreed` asked for it.

    It lapses if play goes on, unless it is for a change by hand.
    """

    n: int
    correction: events.Correction
    agreed: tuple[str, ...]
    in_battle: bool = False
    """Whether it was made during a battle under other rules."""

    def lapses_at(self, entry: Entry, event: Event | None) -> bool:
        """The answer is the same for every seat, whether or not it may read the entry."""
        if not self.correction.is_by_hand:
            return isinstance(event, _MOVES_ON) or _is_secret_play(entry)
        if isinstance(event, events.BattleEnded):
            return self.in_battle
        return isinstance(event, events.CampaignRewound)


class TypedDice(Frozen):
    """How many throws and cards have been typed in, and how many sealed ones may have been."""

    seen: int = 0
    sealed: int = 0
    latest: int = 0
    """The entry of the last that was seen."""


class OpenDispute(Frozen):
    """A dispute that was raised at entry `n`, and has not yet been ruled on."""

    n: int
    by: str
    entry: int
    against: str = ""


class LatestOverride(Frozen):
    """An override that began at entry `first`, and may still have parts for the seats `to_come`."""

    first: int
    stamp: tuple[str, str, str]
    to_come: tuple[str, ...]


class Withdrawable(Frozen):
    """One player's latest orders, since which there has been nothing but their results and notes.

    Each has its entry and its lane, and wrote in no other lane.
    """

    by: str
    player: str
    orders: tuple[tuple[int, str], ...] = ()

    def with_order(self, n: int, lane: str) -> "Withdrawable":
        """To take back an order from before a secret one would show that that one had gone too."""
        follows = self.orders and lane in (OPEN, self.orders[-1][1])
        earlier = self.orders[1 - MOST_UNDOS :] if follows else ()
        return self.but(orders=(*earlier, (n, lane)))

    def after(self, entry: Entry, event: Event | None) -> "Withdrawable | None":
        """What can still be taken back after an entry that is not an order."""
        match event:
            case events.Fact() | events.OrderPaused(wants="choice"):
                return self if (event.cause, entry.lane) == self.orders[-1] else None
            case events.AnswerGiven(by=self.by):
                return self
            case events.OrderWithdrawn():
                return self.but(orders=self.orders[:-1]) if self.orders[1:] else None
        is_a_note = holds_only_notes(entry.lane) or isinstance(event, events.Journalled)
        return self if is_a_note else None


Recall = Callable[[int], "CampaignState"]
"""The same seat's view at an earlier entry. Folding a rewind or a withdrawal needs it."""


class CampaignState(Frozen):
    """A campaign as one seat knows it. It holds no history of play, so it stays small."""

    systems: Systems
    id: str
    title: str
    description: str
    credit: str
    lanes: tuple[str, ...]
    dice: CampaignDice
    seed: str | None
    game: Game
    head: int
    link: str
    host: events.KeeperJoined | None = None
    witnesses: dict[str, KeeperState] = {}
    shares_spent: dict[str, int] = {}
    cards_out: dict[str, tuple[str, ...]] = {}
    shelf: Shelf = Shelf()
    typed: TypedDice = TypedDice()
    waiting: Waiting | None = None
    opened: dict[str, int] = {}
    secret_lanes: tuple[str, ...] = ()
    """The closed lanes that hold any play. While there are none, every seat has the same view."""
    sealed_lanes: tuple[str, ...] = ()
    """Those of them with an entry that was sealed from whoever did the folding."""
    parent: events.Parent | None = None
    undone: tuple[tuple[int, int], ...] = ()
    """The first and last entries of each stretch that was rewound or withdrawn, in order."""
    proposal: Proposal | None = None
    granted: Proposal | None = None
    """A change by hand that has just been agreed to. Only the very next entry may make it."""
    disputes: tuple[OpenDispute, ...] = ()
    hearings: tuple[int, ...] = ()
    """Each entry that raises a dispute or rules on one, so that they are found without a search."""
    override: LatestOverride | None = None
    """The override that this view has just folded, since it may go on in another lane."""
    epilogue: int = 0
    """The latest order that was given after the end. The campaign stays ended while that waits."""
    withdrawable: Withdrawable | None = None
    rewound: bool = False
    """Whether there has ever been a rewind. Unlike a withdrawal, that may undo a throw."""
    deadline: Deadline | None = None

    @classmethod
    def begin(cls, entry: Entry, systems: Systems) -> "CampaignState":
        """The campaign after its first entry."""
        started = read_event(entry)
        if not isinstance(started, CampaignStarted) or started.scenario is None:
            raise BadInput("This log has no game in it.")
        if started.format != FORMAT:
            raise BadInput(f"This log is in format {started.format}. Upgrade Decklog to read it.")
        return cls(
            systems=systems,
            id=started.campaign,
            title=started.scenario["title"],
            description=started.scenario["description"],
            credit=started.scenario["credit"],
            lanes=started.lanes,
            dice=started.dice,
            seed=started.seed,
            game=Game.blank(systems[started.system], started.scenario),
            head=entry.n,
            link=entry.link,
            parent=started.parent,
        )

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(self.game.seats)

    @property
    def finished(self) -> bool:
        if self.waiting:
            return 0 < self.waiting.order == self.epilogue
        return not (self.game.battle or self.game.to_move())

    @property
    def awaited(self) -> tuple[str, ...]:
        """Whose move it is."""
        return (self.waiting.seat,) if self.waiting else self.game.to_move()

    @property
    def to_consent(self) -> tuple[str, ...]:
        """The players who have yet to answer a request for a correction."""
        asked = self.proposal
        if asked is None:
            return ()
        players = self.players
        others = tuple(side for side in players if side not in asked.agreed)
        if others or not asked.correction.is_by_hand:
            return others
        # All who had not answered have since left the game, so it is for the asker to confirm.
        return tuple(side for side in asked.agreed if side in players)[:1]

    @property
    def players(self) -> tuple[str, ...]:
        """The sides that people play, and that are neither dormant nor defeated."""
        others = (*self.game.automatic_seats(), *self.game.absent_seats())
        return tuple(side for side in self.sides if side not in others)

    def has_authority(self, seat: str) -> bool:
        """Whether the seat needs no one's consent, since it is the umpire or the only player."""
        return seat == UMPIRE or (len(self.players) <= 1 and seat not in self.game.absent_seats())

    def lane_for(self, lane: str) -> str:
        """The lane in which this campaign keeps entries that are meant for the given one.

        A campaign from release 0.1.0 has none for battles or for the umpire's notes, and keeps
        those in their owners' own lanes.
        """
        return lane if lane in self.lanes else owner_of(lane)

    def lacks_secrets_of(self, seat: str) -> bool:
        """Whether this is another seat's copy of the log, in which some of that one's is sealed."""
        return any(belongs_to(seat, lane) for lane in self.sealed_lanes)

    def is_undone(self, n: int) -> bool:
        i = bisect_left(self.undone, n, key=itemgetter(1))
        return i < len(self.undone) and self.undone[i][0] <= n

    def discloses(self, entry: Entry, seat: str) -> bool:
        """Whether the seat may read the entry, as its own or because its lane has been opened."""
        return belongs_to(seat, entry.lane) or entry.n <= self.opened.get(entry.lane, 0)

    def read(self, entry: Entry) -> Event:
        """The event in the entry that comes next."""
        return read_event(entry, self.game.current.system.facts)

    def after(self, entry: Entry, seat: str, recall: Recall | None = None) -> "CampaignState":
        """The seat's view one entry later. It skips others' lanes, even once they are opened."""
        return self.apply(entry, self.read(entry) if folds(seat, entry) else None, recall)

    def apply(
        self, entry: Entry, event: Event | None, recall: Recall | None = None
    ) -> "CampaignState":
        """The campaign after an entry, whose event is None if this view does not fold it."""
        campaign = self._applied(entry, event, recall)
        if event and entry.lane == OPEN and (self.deadline or type(event) is events.DeadlineSet):
            return campaign.but(deadline=campaign._timed(event, recall))
        return campaign

    def _timed(self, event: Event, recall: Recall | None) -> Deadline | None:
        """The clocks after an open event. A side gains no time by pausing, undoing or retyping."""
        deadline = self.deadline or Deadline(0)
        match event:
            case events.DeadlineSet(seconds=0):
                return None
            case events.DeadlineSet():
                deadline = deadline.but(seconds=event.seconds)
            case events.OrderGiven():
                deadline = deadline.but(carried=event.by if event.overdue else "")
            case events.CampaignRewound(mistyped=0):
                deadline = Deadline(deadline.seconds)
            case events.CampaignRewound() | events.OrderWithdrawn() if recall:
                n = event.to if isinstance(event, events.CampaignRewound) else event.order - 1
                deadline = (recall(n).deadline or Deadline(0)).but(seconds=deadline.seconds)
        awaited, asked = self.game.to_move(), self.waiting
        if asked and asked.kind != "witness" and asked.seat in {*self.sides} - {*awaited}:
            awaited = (asked.seat,)
        players = self.players
        sides = (side for side in awaited if side in players)
        return deadline.awaiting(sides, self.game.turn(), event.time)

    def _applied(self, entry: Entry, event: Event | None, recall: Recall | None) -> "CampaignState":
        campaign, lane = self._advanced(entry, event), entry.lane
        match event:
            case events.Fact():
                pass
            case events.DiceRolled():
                return campaign._spend(event, lane)
            case events.OrderGiven(epilogue=True):
                return campaign.but(epilogue=entry.n)
            case None | events.OrderGiven() | events.RollRead() | events.DeadlineSet():
                return campaign
            case events.CardMoved() | events.TableSet() | events.DeckSet():
                return campaign.but(shelf=self.shelf.after(entry.n, event))
            case events.NoteWritten() | events.NoteChanged() | events.PassageEdited():
                return campaign
            case events.CardDrawn(card=card, shuffled=shuffled):
                out = (card,) if shuffled else (*self.cards_out.get(lane, ()), card)
                return campaign._spend(event, lane).but(cards_out=self.cards_out | {lane: out})
            case events.OrderPaused():
                return campaign._pause(event, entry)
            case events.ChanceRequested():
                names, question = listed(sorted(self.witnesses)), Question(event.purpose)
                return campaign.but(
                    waiting=Waiting("witness", names, event.cause, entry.n, question, entry.n)
                )
            case events.AnswerGiven() | events.OrderResumed() | events.OrderAbandoned():
                return campaign.but(waiting=None)
            case events.KeeperJoined() | events.KeeperLeft():
                return campaign._change_keepers(event)
            case events.LanesOpened(lanes=lanes, through=through):
                opened = {lane: max(through, self.opened.get(lane, 0)) for lane in lanes}
                return campaign.but(opened=self.opened | opened)
            case events.CampaignRewound(to=to):
                assert recall is not None
                assert 1 <= to < entry.n, "a rewind goes back"
                past = recall(to)
                # A retype gives the undone order again, with any consent that it had.
                granted = past.granted if event.mistyped else None
                return campaign._rewound(past, to).but(granted=granted, rewound=True)
            case events.OrderWithdrawn(order=order):
                assert recall is not None
                assert 1 < order < entry.n, "a withdrawal names an earlier order"
                past = recall(order - 1)
                undone = (*past.undone, (order, entry.n - 1))
                return campaign.but(game=past.game, undone=undone, waiting=None)
            case _ if isinstance(event, events.Talk):
                return campaign._hear(event, entry.n)
        return campaign.but(game=self.game.evolved(event, self.systems))

    def override_continued_by(self, entry: Entry, event: Event | None) -> LatestOverride | None:
        """The latest override, if the next entry is a part of it or a sealed one that may be.

        The log does not link an override's parts, but they are written together, in seat order.
        """
        latest = self.override
        if latest is None or owner_of(entry.lane) not in latest.to_come:
            return None
        is_a_part = isinstance(event, events.StateCorrected) and _stamp(event) == latest.stamp
        return latest if is_a_part or event is None else None

    def _advanced(self, entry: Entry, event: Event | None) -> "CampaignState":
        """What any entry may change, whatever its event does to the game."""
        latest = self.withdrawable
        if isinstance(event, events.OrderGiven):
            latest = self._withdrawable_with(entry, event)
        elif latest:
            latest = latest.after(entry, event)
        campaign = self.but(head=entry.n, link=entry.link, withdrawable=latest)
        if _is_secret_play(entry):
            campaign = campaign._with_secret(entry)
        if self.proposal and self.proposal.lapses_at(entry, event):
            campaign = campaign.but(proposal=None)
        if self.granted:
            campaign = campaign.but(granted=None)
        if self.override or isinstance(event, events.StateCorrected):
            campaign = campaign.but(override=self._override_after(entry, event))
        return campaign

    def _withdrawable_with(self, entry: Entry, given: events.OrderGiven) -> Withdrawable | None:
        """An order that was given for a side stands, as does a change that the others agreed to."""
        if given.automaton or given.overdue or self.granted:
            return None
        latest = self.withdrawable
        if latest is None or (latest.by, latest.player) != (given.by, given.player):
            latest = Withdrawable(given.by, given.player)
        return latest.with_order(entry.n, entry.lane)

    def _override_after(self, entry: Entry, event: Event | None) -> LatestOverride | None:
        seats, owner = (PLAYER, *self.sides, UMPIRE), owner_of(entry.lane)
        to_come = seats[seats.index(owner) + 1 :] if owner in seats else ()
        if latest := self.override_continued_by(entry, event):
            return latest.but(to_come=to_come)
        if isinstance(event, events.StateCorrected):
            return LatestOverride(entry.n, _stamp(event), to_come)
        return None

    def _rewound(self, past: "CampaignState", to: int) -> "CampaignState":
        """The players' tables and decks stay as they are, but the cards go back where they were."""
        undone = (*past.undone, (to + 1, self.head - 1))
        piles = {deck: pile for deck, pile in past.shelf.piles.items() if deck in self.shelf.decks}
        shelf = self.shelf.but(piles=piles)
        return self.but(game=past.game, undone=undone, waiting=None, cards_out={}, shelf=shelf)

    def _with_secret(self, entry: Entry) -> "CampaignState":
        campaign, lane = self, entry.lane
        if lane not in self.secret_lanes:
            campaign = campaign.but(secret_lanes=(*self.secret_lanes, lane))
        if entry.is_sealed and lane not in self.sealed_lanes:
            campaign = campaign.but(sealed_lanes=(*self.sealed_lanes, lane))
        return campaign

    def _pause(self, pause: events.OrderPaused, entry: Entry) -> "CampaignState":
        waiting = Waiting(pause.wants, pause.awaits, pause.cause, entry.n, pause.question)
        typed = self.typed
        if pause.wants == "witness":
            request = pause.cancelled if pause.afresh else entry.n + 1
            waiting = waiting.but(request=request, afresh=pause.afresh)
        elif pause.wants != "choice" and pause.question is None:
            typed = typed.but(sealed=typed.sealed + 1)
        elif pause.wants != "choice" and entry.lane != OPEN:
            typed = typed.but(sealed=typed.sealed - 1)  # This view has the question after all.
        return self.but(waiting=waiting, typed=typed)

    def _hear(self, event: Event, n: int) -> "CampaignState":
        match event:
            case events.CorrectionProposed():
                in_battle = self.game.battle is not None
                return self.but(proposal=Proposal(n, event.correction, (event.by,), in_battle))
            case events.CorrectionAgreed() if self.proposal:
                asked = self.proposal.but(agreed=(*self.proposal.agreed, event.by))
                is_settled = event.by == UMPIRE or self.to_consent == (event.by,)
                if asked.correction.is_by_hand and is_settled:
                    return self.but(proposal=None, granted=asked)
                return self.but(proposal=asked)
            case events.DisputeRaised():
                disputes = (*self.disputes, OpenDispute(n, event.by, event.entry, event.against))
                return self.but(disputes=disputes, hearings=(*self.hearings, n))
            case events.DisputeRuled():
                disputes = tuple(each for each in self.disputes if each.n != event.dispute)
                return self.but(disputes=disputes, hearings=(*self.hearings, n))
        return self.but(proposal=None)

    def _spend(self, chance: events.Chance, lane: str) -> "CampaignState":
        if chance.source != "fair":
            return self.but(typed=self.typed.but(seen=self.typed.seen + 1, latest=self.head))
        campaign = self.but(
            shares_spent=self.shares_spent | {lane: self.shares_spent.get(lane, 0) + 1}
        )
        if not self.witnesses:
            return campaign
        given = (share for share in chance.shares if share.keeper in self.witnesses)
        spent = {share.keeper: self.witnesses[share.keeper].after(share, lane) for share in given}
        return campaign.but(witnesses=self.witnesses | spent, waiting=None)

    def _change_keepers(self, event: events.KeeperJoined | events.KeeperLeft) -> "CampaignState":
        """Adds or removes a keeper, which cancels any open request to the witnesses."""
        campaign = self.but(waiting=None) if self.waiting and self.waiting.request else self
        if isinstance(event, events.KeeperLeft):
            return campaign.but(
                witnesses={k: w for k, w in self.witnesses.items() if k != event.keeper}
            )
        if event.keeper == HOST:
            return campaign.but(host=event, shares_spent={})
        witness = KeeperState(event.key, event.commitments, runs_in=event.runs_in)
        return campaign.but(witnesses=self.witnesses | {event.keeper: witness})


_MOVES_ON = (
    events.OrderGiven
    | events.AnswerGiven
    | events.ChanceRequested
    | events.OrderPaused
    | events.Chance
    | events.Corrected
)


def _is_secret_play(entry: Entry) -> bool:
    return entry.lane != OPEN and not holds_only_notes(entry.lane)


def _stamp(part: events.StateCorrected) -> tuple[str, str, str]:
    """What all the parts of one override have in common."""
    return part.by, part.reason, part.time


def folds(seat: str, entry: Entry) -> bool:
    """Whether the entry is part of the seat's view of the game."""
    if entry.lane == OPEN:
        return True
    return belongs_to(seat, entry.lane) and not holds_only_notes(entry.lane) and not entry.is_sealed
