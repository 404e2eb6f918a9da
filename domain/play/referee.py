"""The referee turns orders and answers into new entries.

It works on a draft. Nothing is stored or shown until the caller commits `entries`, all or none;
a refusal simply discards the referee.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from random import Random
from typing import NamedTuple

from decklog.domain.campaign import CampaignState, Proposal
from decklog.domain.chance.cards import cards_left
from decklog.domain.chance.table import AnswerNeeded
from decklog.domain.deadline import checked_length
from decklog.domain.errors import BadInput, DecklogError, Refused
from decklog.domain.log import events
from decklog.domain.log.canonical import canonical
from decklog.domain.log.entries import FIRST_LINK, FORMAT, SALT_BYTES, Entry
from decklog.domain.log.events import AnswerGiven, CampaignDice, DiceMode, Event, Question, Share
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, battle_lane, lanes_for, owner_of
from decklog.domain.log.shares import Keeper, fair_faces
from decklog.domain.play import by_hand, deadlines, free, orders, own_dice
from decklog.domain.play.transcript import FAIR, Diverged, OrderRecord, Recorded, Transcript
from decklog.domain.play.views import ViewAt, Views
from decklog.domain.play.witnessing import Delivery, Request, as_requested
from decklog.domain.schema import plain
from decklog.domain.system import AnySystem, Order, Scenario, Systems
from decklog.domain.words import listed

LONGEST_NOTE = 100_000


class Environment(NamedTuple):
    """What the referee needs from outside: the time, the date, salts, and who is asking."""

    time: str
    today: str
    random_bytes: Callable[[int], bytes]
    player: str = ""


class Branch(NamedTuple):
    """Where a campaign comes from, and the events that set out its position, with their lanes."""

    parent: events.Parent
    position: Iterable[tuple[str, Event]]


class Drafted(NamedTuple):
    """A new entry, its event, and every seat's view just after it."""

    entry: Entry
    event: Event
    views: Views


class Repeated(NamedTuple):
    """An answer for an order that is given again. A fair throw may never have been `asked` for."""

    question: Question
    answer: AnswerGiven
    asked: bool = True


def _no_past(seat: str, n: int) -> CampaignState:
    raise LookupError("a new campaign has no earlier entry")


class Referee:
    def __init__(
        self,
        views: Views,
        keeper: Keeper,
        world: Environment,
        view_at: ViewAt = _no_past,
        paused: OrderRecord | None = None,
    ) -> None:
        self._view_at = view_at
        self.views = views
        self.draft: list[Drafted] = []
        self._keeper = keeper
        self._world = world
        self._order = paused
        self._delivered: Delivery | None = None

    @classmethod
    def start(
        cls,
        systems: Systems,
        system: AnySystem,
        scenario: Scenario,
        *,
        campaign: str,
        dice: CampaignDice,
        seed: str | None,
        keeper: Keeper,
        world: Environment,
        branch: Branch | None = None,
    ) -> "Referee":
        """A referee whose draft is the opening entries of a new campaign."""
        started = events.CampaignStarted(
            format=FORMAT,
            campaign=campaign,
            lanes=lanes_for(system.sides(scenario), battles=system.calls_for_battles),
            system=system.name,
            version=system.version,
            scenario=plain(system.public(scenario)),
            dice=dice,
            practice=seed is not None,
            seed=seed,
            parent=branch.parent if branch else None,
            time=world.time,
        )
        salt = world.random_bytes(SALT_BYTES)
        first = Entry.after(0, FIRST_LINK, lane=OPEN, event=canonical(started), salt=salt)
        referee = cls(Views.load(CampaignState.begin(first, systems)), keeper, world)
        referee.draft.append(Drafted(first, started, referee.views))
        referee.join()
        for lane, fact in branch.position if branch else system.set_up(scenario):
            referee.write(fact.but(cause=first.n), lane)
        if not branch:
            referee._give_opening_order()
            referee._reply(None)
        return referee

    @property
    def entries(self) -> list[Entry]:
        return [drafted.entry for drafted in self.draft]

    def join(self, request: Request | None = None) -> None:
        """Commits the host to its dice from here on."""
        self.change_keepers(self._keeper.joining(self.views.whole.lanes), request)

    def change_keepers(
        self, change: events.KeeperJoined | events.KeeperLeft, request: Request | None
    ) -> None:
        """Writes a keeper's joining or leaving, which cancels any open `request` for shares.

        The request is made again once each witness who gave a share for it has joined afresh or
        left, so that one's joining does not cancel another's new share.
        """
        self.write(change, OPEN)
        if request is None:
            return
        if afresh := tuple(sorted({*request.signers} - {change.keeper})):
            pause = events.OrderPaused(listed(afresh), "witness", None, request.entry.n, afresh)
            self.write(pause.but(cause=self._order.n if self._order else 0), OPEN)
        else:
            self._resume(request.entry)

    def deliver(self, request: Entry, shares: Iterable[Share]) -> None:
        """Goes on with the paused order, now that every witness has given its share."""
        self._delivered = Delivery(request, tuple(shares))
        self._resume(request)

    def give(self, seat: str, typed: Mapping[str, object], dice: DiceMode | None) -> None:
        """Carries out a player's order, as far as it will go without an answer.

        If it or its dice need the other players' consent, it asks for that instead. To give the
        very order that another has asked to make by hand is to agree to it.
        """
        whole, giver = self.views.whole, seat
        order = orders.read_order(self.views[seat].game, typed)
        if not isinstance(order, free.FreeOrder):
            giver = orders.acting_seat(self.views[seat], seat, order)
            order = self.views[giver].game.dated(giver, order, self._world.today)
        view, consenter = self.views[giver], UMPIRE if seat == UMPIRE else giver
        if by_hand.is_requested(whole, order):
            self.agree(consenter)
            return
        checked = orders.check(view, giver, order)
        change = by_hand.change_in(view, giver, checked.order)
        if by_hand.is_requested(whole, checked.order):
            self.agree(consenter)
        elif change and by_hand.needs_consent(view, giver, change):
            by_hand.check_request(whole, giver, dice)
            check_text(change.reason, "reason")
            request = events.Correction(change.reason, order=plain(checked.order))
            self.write(events.CorrectionProposed(giver, request), OPEN)
        elif own_dice.needs_consent(whole, dice):
            own_dice.check_request(whole, giver, checked.lane)
            request = events.Correction("", order=plain(checked.order))
            self.write(events.CorrectionProposed(giver, request), OPEN)
        else:
            blank = self._blank_order(giver, dice).but(player=self._world.player)
            self._give_checked(checked, blank)
            self._reply_to_order()

    def agree(self, seat: str) -> None:
        """Records the seat's consent to the request. A change by hand is made once it has all."""
        whole = self.views.whole
        check_is_a_player(whole, seat)
        if seat != UMPIRE and seat not in whole.to_consent:
            raise Refused(f"You have agreed already. It waits for {listed(whole.to_consent)}.")
        self.write(events.CorrectionAgreed(seat), OPEN)
        if granted := self.views.whole.granted:
            checked = self._checked_again(granted, seat)
            self._give_checked(checked, self._blank_order(granted.agreed[0], None))
            self._reply_to_order()

    def give_as_agreed(self, seat: str, typed: Mapping[str, object]) -> None:
        """Carries out an order for which every player has allowed typed dice."""
        self._give(
            orders.read_order(self.views[seat].game, typed), self._blank_order(seat, "table")
        )
        self._reply_to_order()

    def answer(self, seat: str, text: str) -> None:
        waiting = self.views[seat].waiting
        if waiting is None:
            raise Refused("Nothing is waiting for an answer.")
        if waiting.request:
            raise Refused(
                f"Nothing can be typed in: the dice are waiting for {waiting.seat} to witness."
            )
        if waiting.question is None:
            how = f" Answer --as {waiting.seat}." if seat == PLAYER else ""
            raise Refused(f"Only {waiting.seat} can see this question.{how}")
        answer = AnswerGiven(waiting.seat if seat == PLAYER else seat, text)
        self._run(answer, by_token=bool(self._world.player))
        self._reply_to_order()

    def play(self, seats: Collection[str], dice: DiceMode | None) -> None:
        """The automaton gives one order for one of the seats, with any choices that it leads to.

        If it is told to use fair dice, it also makes any throws that were to be typed in.
        """
        own_dice.check_automaton(self.views.whole, dice)
        self._reply(dice, leaving=seats)
        throws = dice == "fair"
        self._act_for(seats, dice, throws=throws)
        while self.views.whole.waiting and self._act_for(seats, dice, throws=throws):
            pass
        self._reply(dice, leaving=seats)

    def set_deadline(self, seconds: int | None) -> None:
        whole = self.views.whole
        if seconds is not None and (whole.finished or not whole.sides):
            why = "has ended" if whole.finished else "has no sides"
            raise Refused(f"This campaign {why}, so there is no one to set a deadline for.")
        seconds = 0 if seconds is None else checked_length(seconds)
        if seconds != (whole.deadline.seconds if whole.deadline else 0):
            self.write(events.DeadlineSet(seconds), OPEN)

    def go_on(self, seat: str) -> None:
        """Ends steps, with no new orders, for each side that has missed its deadline.

        It stops when another side has to act or the turn ends, since the side is then no longer
        overdue. One with a decision to make is still awaited. It is refused if nothing can be done.
        """
        refusals = []
        for side in deadlines.missing_sides(self.views[PLAYER], self._world.time):
            for _ in range(deadlines.MOST_STEPS):
                if not self._is_overdue(side):
                    break
                try:
                    checked = deadlines.standing_order(self.views[side], side, seat)
                except Refused as refusal:
                    refusals.append(str(refusal))
                    break
                self._give_checked(checked, self._blank_order(side, None).but(overdue=True))
                self._reply_to_order()
        if not self.draft:
            raise Refused(" ".join(dict.fromkeys(refusals)))

    def _is_overdue(self, side: str) -> bool:
        deadline = self.views[PLAYER].deadline
        return deadline is not None and side in deadline.overdue(self._world.time)

    def repeat(self, given: events.OrderGiven, answers: Iterable[Repeated]) -> None:
        """Gives an undone order again, with these answers while it asks the same things.

        It is still the order of whoever first gave it, and not of whoever allows the correction.
        """
        order = orders.recorded_order(self.views.whole.game, given.order)
        if order is None:
            raise Refused("The rules have changed, and no longer have that order. Rewind instead.")
        # In a fair game other sides' throws were not asked for, but they too must stand.
        own_only = given.own_dice_only and self.views.whole.dice == "table"
        overdue = given.overdue and self._is_overdue(given.by)
        self._give(order, given.but(own_dice_only=own_only, overdue=overdue))
        for question, answer, asked in answers:
            waiting = self.views.whole.waiting
            if waiting and waiting.question == question:
                self._run(answer)
            elif asked:
                break
        self._reply_to_order()

    def open_if_ended(self) -> None:
        whole = self.views.whole
        if whole.finished and whole.secret_lanes:
            self.write(events.LanesOpened(whole.secret_lanes, whole.head), OPEN)

    def write(self, event: Event, lane: str) -> int:
        whole = self.views.whole
        if lane not in whole.lanes:
            raise ValueError(f"{event.kind} is meant for the lane {lane!r}, which does not exist")
        event = event.but(time=self._world.time)
        salt = self._world.random_bytes(SALT_BYTES)
        entry = Entry.after(whole.head, whole.link, lane=lane, event=canonical(event), salt=salt)
        whole.read(entry)  # An entry that cannot be read back would ruin the log for good.
        self.views = self.views.after(entry, event, self._view_at)
        self.draft.append(Drafted(entry, event, self.views))
        if self._order and event.cause == self._order.n:
            self._order.caused.append(Recorded(entry.n, lane, event))
        return entry.n

    def next_shares(self, lane: str, request: events.ChanceRequested) -> tuple[Share, ...]:
        """Every keeper's share for a throw. If the witnesses have yet to give theirs, it pauses.

        A wait in a closed lane is also marked in the open one, so that everyone knows of it.
        """
        whole, delivery = self.views.whole, self._delivered
        if delivery and (lane, request) != (delivery.entry.lane, delivery.request):
            raise Diverged(delivery.entry.n, request, delivery.request)
        theirs, self._delivered = delivery.shares if delivery else (), None
        if whole.witnesses and not theirs:
            if lane != OPEN:
                names = listed(sorted(whole.witnesses))
                self.write(events.OrderPaused(names, "witness", cause=request.cause), OPEN)
            self.write(request, lane)
            raise AnswerNeeded
        if theirs and lane != OPEN:
            self.write(events.OrderResumed(witnessed=True, cause=request.cause), OPEN)
        own = self._keeper.share(lane, whole.shares_spent.get(lane, 0))
        return tuple(sorted((own, *theirs), key=lambda share: share.keeper))

    def _give_opening_order(self) -> None:
        for seat in self.views.whole.game.to_move()[:1]:
            game = self.views[seat].game
            if order := game.system.opening_order(game.state):
                blank = self._blank_order(seat, None).but(automaton=True)
                self._give(game.dated(seat, order, self._world.today), blank)

    def _checked_again(self, granted: Proposal, consenter: str) -> orders.Checked:
        """The order that was agreed to. A refusal tells the last to agree none of its secrets."""
        whole, asker = self.views.whole, granted.agreed[0]
        if whole.waiting:
            raise Refused("An order is waiting for an answer. Agree to this once that is given.")
        if whole.game.battle and not granted.in_battle:
            raise Refused("A battle is being fought. Agree to this once it is over.")
        why, view = "", self.views[asker]
        try:
            order = orders.recorded_order(view.game, granted.correction.order or {})
            checked = orders.check(view, asker, order) if order else None
            if checked and plain(checked.order) == granted.correction.order:
                return checked
        except DecklogError as refusal:
            if consenter in (asker, UMPIRE) or not view.game.keeps_secrets():
                why = f" {refusal}"
        raise Refused(
            f"The order asked for at entry {granted.n} can no longer be given.{why} "
            "To clear the request, run decklog consent with --no."
        )

    def _resume(self, request: Entry) -> None:
        if self._order:
            self._run(None)
            self._reply_to_order()
        elif self._decide_for(owner_of(request.lane), None):
            self._reply(None)

    def _decide_for(self, seat: str, dice: DiceMode | None) -> bool:
        try:
            order = self._decision(seat)
        except AnswerNeeded:
            return False
        if order:
            self._give(order, self._blank_order(seat, dice).but(automaton=True))
        return order is not None

    def _act_for(
        self, seats: Collection[str], dice: DiceMode | None, *, throws: bool = False
    ) -> bool:
        """The automaton gives one order, or makes one choice, for one of the seats, if it can."""
        whole = self.views.whole
        if waiting := whole.waiting:
            if waiting.kind in ("dice", "card") and throws and waiting.seat in (*seats, PLAYER):
                self._run(AnswerGiven(waiting.seat, FAIR))
                return True
            if waiting.kind != "choice" or waiting.seat not in seats or not waiting.question:
                return False
            view, question = self.views[waiting.seat].game, waiting.question
            option = view.choose(waiting.seat, question.prompt, question.options)
            self._run(AnswerGiven(waiting.seat, option))
            return True
        movers = (seat for seat in whole.game.to_move() if seat in seats)
        return any(not self.views.whole.waiting and self._decide_for(seat, dice) for seat in movers)

    def _reply_to_order(self) -> None:
        """Lets the automaton reply, unless the order was only a free roll or draw."""
        assert self._order is not None
        if self._order.given.order["kind"] not in free.FREE_ORDERS:
            self._reply(self._order.given.dice)

    def _reply(self, dice: DiceMode | None, leaving: Collection[str] = ()) -> None:
        """The automaton plays its own sides until a player has a decision."""
        while self._act_for({*self.views.whole.game.automatic_seats()} - {*leaving}, dice):
            pass

    def _blank_order(self, seat: str, dice: DiceMode | None) -> events.OrderGiven:
        """An order's entry, with whose it is and whose dice it has, but not yet the order."""
        whole = self.views.whole
        own_only = bool(self._world.player) or whole.dice == events.FAIR_ONLY
        dice = own_dice.dice_for(whole, seat, dice, own_only=own_only)
        return events.OrderGiven(seat, {}, 0, dice, own_dice_only=own_only and dice == "table")

    def _give(self, order: Order, blank: events.OrderGiven) -> None:
        view = self.views[blank.by]
        checked = orders.check(view, blank.by, order)
        change = by_hand.change_in(view, blank.by, checked.order)
        if by_hand.needs_consent(view, blank.by, change) and not by_hand.has_consent(view, blank):
            raise Refused(f'"{order.kind}" is a change by hand, which no one has agreed to.')
        self._give_checked(checked, blank)

    def _give_checked(self, checked: orders.Checked, blank: events.OrderGiven) -> None:
        ended = isinstance(checked.order, free.FreeOrder) and self.views.whole.finished
        for witness in sorted(self.views.whole.witnesses) if ended else ():
            self.write(events.KeeperLeft(witness, ended=True), OPEN)
        before = self.views.whole
        given = blank.but(order=plain(checked.order), version=checked.version, epilogue=ended)
        self._order = OrderRecord(before, self.write(given, checked.lane), checked.lane, given, [])
        self._run(None)

    def _run(self, answer: AnswerGiven | None, *, by_token: bool = False) -> None:
        record = self._order
        assert record is not None
        transcript = Transcript(record, self, answer, by_token=by_token)
        order = orders.recorded_order(record.before.game, record.given.order)
        try:
            if order is None:
                raise Diverged(record.n, None, record.given)
            orders.run(record.before, record.given.by, order, record.lane, transcript)
            transcript.finish()
        except AnswerNeeded:
            return
        except Diverged as divergence:
            self._use_up_delivery()
            reason = f"the rules have changed, and no longer give entry {divergence.n}"
            self.write(events.OrderAbandoned(reason, cause=record.n), OPEN)
        if not record.given.epilogue:
            self.open_if_ended()

    def _use_up_delivery(self) -> None:
        """Makes the throw that the witnesses have given shares for, though no rule now wants it."""
        if delivery := self._delivered:
            lane, request = delivery.entry.lane, delivery.request
            left = cards_left(self.views.whole.cards_out.get(lane, ()))
            self.write(as_requested(request, self.next_shares(lane, request), left), lane)

    def _decision(self, seat: str) -> Order | None:
        game = self.views[seat].game
        whim = self._whim(seat) if game.throws_to_decide(seat) else 0
        order = game.decide(seat, Random(whim))
        return order and game.dated(seat, order, self._world.today)

    def _whim(self, seat: str) -> int:
        """Makes the fair roll that seeds the automaton's decision, in the seat's own lane."""
        throw, whole = free.WHIM, self.views.whole
        own = battle_lane(seat) if whole.game.battle else seat
        lane = OPEN if seat == PLAYER else whole.lane_for(own)
        request = events.ChanceRequested(throw.rule, "The automaton's decision", throw.sides, 1)
        shares = self.next_shares(lane, request)
        self.write(as_requested(request, shares, ()), lane)
        return fair_faces(shares, throw.count, throw.sides)[0]


def check_is_a_player(campaign: CampaignState, seat: str) -> None:
    if seat in campaign.game.absent_seats():
        raise Refused(f"The side {seat} is not in play, so it has no say in this.")
    if seat not in (*campaign.players, UMPIRE):
        raise Refused(
            "With more than one player, a correction needs everyone's consent or the umpire. "
            f"Say who you are: --as {listed((*campaign.players, UMPIRE), 'or')}."
        )


def check_text(text: str, what: str) -> None:
    if not text.strip():
        raise BadInput(f"The {what} is empty.")
    if len(text) > LONGEST_NOTE:
        raise BadInput(f"A {what} may have {LONGEST_NOTE:,} characters; this has {len(text):,}.")
