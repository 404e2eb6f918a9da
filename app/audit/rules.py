"""The third check: each order is run again on its recorded dice, and must write the same entries.

Only this shows that the rules called for those throws, and gave those results.
"""

from contextlib import suppress

import msgspec

from decklog.audit.corrections import Proceeding, Targets, check_proceeding
from decklog.audit.findings import Fault, Findings
from decklog.audit.remarks import by_hand_remark
from decklog.audit.stretch import Stretch
from decklog.audit.withdrawals import LatestOrders
from decklog.domain.campaign import CampaignState
from decklog.domain.chance.table import AnswerNeeded
from decklog.domain.deadline import LONGEST
from decklog.domain.errors import DecklogError
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import SET_UP
from decklog.domain.log.lanes import (
    OPEN,
    PLAYER,
    UMPIRE,
    holds_only_notes,
    is_for_battles,
    notes_lane,
    owner_of,
)
from decklog.domain.narration.chance import chance_text
from decklog.domain.notes import Notebook
from decklog.domain.play import by_hand, free, notes, orders, own_dice, shelving
from decklog.domain.play.free import WHIM
from decklog.domain.play.transcript import Diverged, OrderRecord, Recorded, Transcript
from decklog.domain.play.views import Views
from decklog.domain.system import Order, Systems
from decklog.service import note_commands

_OUTSIDE_THE_RULES = (events.KeeperJoined, events.KeeperLeft)
_PAUSES = (events.OrderPaused, events.OrderResumed)


class RulesCheck:
    def __init__(
        self, findings: Findings, first: Entry, systems: Systems, targets: frozenset[int]
    ) -> None:
        self._findings = findings
        self._targets = Targets(targets)
        self._latest_orders = LatestOrders(self._targets)
        self._notebook = Notebook()
        campaign = CampaignState.begin(first, systems)
        started = campaign.read(first)
        assert isinstance(started, events.CampaignStarted)
        self._views = Views.load(campaign)
        self._targets.note(first, self._views)
        self._may_be_typed: set[int] = set()
        self._versions: dict[str, int] = {}
        self._order: OrderRecord | None = None
        self._rerunnable: Order | None = None
        self._sealed_since: set[int] = set()
        self._shown: set[int] = set()
        self._dealt: set[int] = set()
        self._partial = False
        self._umpire_has_secrets = False
        self._set_up = self._opening_facts(started)
        self._stretch: Stretch | None = None
        self._left_out: list[str] = []
        """Lanes that are treated as sealed, since the game has been followed without them."""
        self._recalled: set[int] = set()

    def skip_to(self, stretch: Stretch) -> None:
        """Takes on trust the game as it stood before the stretch."""
        self._stretch, self._set_up, self._partial = stretch, [], stretch.is_partial
        self._views = Views.load(stretch.view(UMPIRE), stretch.view)
        self._targets.skip_to(stretch.first - 1, stretch)
        self._umpire_has_secrets = self._partial and UMPIRE in self._views.whole.secret_lanes
        self._left_out = stretch.left_out

    def check(self, entry: Entry, event: events.Event | None) -> None:
        """Checks the next entry. `event` is None for a rule set's own fact, which is read here."""
        if entry.lane in self._left_out:
            if isinstance(event, events.OrderGiven):
                self._findings.count["not rerun"] += 1
                self._shown.add(entry.n)
            entry, event = entry.sealed(), None
        if event is None and not entry.is_sealed:
            event = self._views.whole.read(entry)
        try:
            if event is None:
                if not holds_only_notes(entry.lane):
                    self._sealed_since.add(entry.n)
                    self._partial = True
                    self._umpire_has_secrets |= entry.lane == UMPIRE
            elif isinstance(event, events.OrderGiven):
                self._move_on(entry)
                self._open(entry, event)
            elif isinstance(event, events.OrderWithdrawn):
                self._move_on(entry)
                self._latest_orders.check(entry, event, self._views.whole)
            elif isinstance(event, events.Journalled):
                self._check_note(entry, event)
            elif isinstance(event, events.Shelved):
                self._check_shelving(entry, event)
            elif isinstance(event, events.DeadlineSet):
                if entry.lane != OPEN or event.cause or not 0 <= event.seconds <= LONGEST:
                    raise Fault("No umpire could have set this deadline.")
            elif isinstance(event, Proceeding):
                self._check_proceeding(entry, event)
            else:
                self._place(entry, event)
            if self._views.whole.dice == events.FAIR_ONLY:
                self._check_fair_only(entry.n, event)
        except Fault as fault:
            self._findings.fail(entry.n, fault)
        self._views = self._views.after(entry, event, self._latest_orders.view)
        self._targets.note(entry, self._views)

    def finish(self) -> None:
        """Runs the latest order again, now that all of its entries are in."""
        if self._set_up:
            self._findings.fail(SET_UP, "The scenario calls for a set-up that the log lacks.")
        record, self._order, self._set_up = self._order, None, []
        if record is not None:
            order = None if self._may_need_secrets(record) else self._rerunnable
            self._findings.count["rerun" if order else "not rerun"] += 1
            if order:
                self._rerun(record, order)
            elif "deck" in record.given.order:
                self._findings.count["hands unseen"] += 1
        self._sealed_since.clear()
        if self._left_out:
            self._findings.empty_throws.clear()  # Their orders could not be run again.

    def _check_fair_only(self, n: int, event: events.Event | None) -> None:
        """An order's typed dice need consent. A secret throw that is typed shows as a pause."""
        match event:
            case events.OrderGiven() if own_dice.has_consent(self._views.whole, event):
                self._may_be_typed.add(n)
            case events.CampaignRewound() if event.mistyped and self._had_consent(event.to + 1):
                self._may_be_typed.add(n + 1)  # The same order is given again, to mend a die.
            case (
                events.OrderPaused(wants="dice" | "card")
                | events.DiceRolled(source="table")
                | events.CardDrawn(source="table")
            ) if event.cause not in self._may_be_typed:
                raise Fault("The dice are fair only, and not every side agreed to a typed one.")

    def _had_consent(self, order: int) -> bool:
        """An order before a stretch is trusted to have had consent for any typed dice."""
        if self._stretch and order < self._stretch.first:
            entry = self._stretch.entry(order)
            given = read_event(entry) if heading(entry).kind == "order.given" else None
            return isinstance(given, events.OrderGiven) and given.dice == "table"
        return order in self._may_be_typed

    def _check_note(self, entry: Entry, event: events.Journalled) -> None:
        """The journal's entries are held to the same rules as when they were written."""
        if event.cause or event.by not in self._views.seats():
            raise Fault(f"No seat in this game could have written this {event.kind}.")
        if self._stretch and isinstance(event, events.NoteChanged):
            self._recall_note(self._stretch, event.note)
        try:
            notes.check(event, entry.lane, self._notebook, self._views.whole)
            if isinstance(event, events.PhotographAdded):
                note_commands.check_photograph(event.jpeg)
                event = event.but(jpeg=b"")  # Or a long audit would hold every one in memory.
        except DecklogError as refusal:
            raise Fault(f"The journal refuses this {event.kind}. {refusal}") from None
        self._notebook.add(entry.n, entry.lane, event)

    def _check_shelving(self, entry: Entry, event: events.Shelved) -> None:
        """A branch begins with its parent's tables and decks. Any others have no cause."""
        whole = self._views.whole
        causes = (0, SET_UP) if whole.parent else (0,)
        if entry.lane != OPEN or event.cause not in causes or event.by not in self._views.seats():
            raise Fault(f"No seat in this game could have written this {event.kind}.")
        try:
            is_as_checked = shelving.checked(whole, event) == event
        except DecklogError as refusal:
            raise Fault(f"The referee refuses this {event.kind}. {refusal}") from None
        if not is_as_checked:
            raise Fault("It is not recorded under the name, or in the order, that it should be.")

    def _recall_note(self, stretch: Stretch, note: int) -> None:
        """Takes on trust a note from before the stretch, when it is first changed."""
        if note not in self._recalled:
            self._recalled.add(note)
            for entry in stretch.earlier_writing(note):
                self._notebook.add(entry.n, entry.lane, read_event(entry))

    def _check_proceeding(self, entry: Entry, event: Proceeding) -> None:
        if isinstance(event, events.Corrected):
            self._move_on(entry)
        try:
            check_proceeding(entry, event, self._views, self._targets)
        except DecklogError as refusal:
            raise Fault(str(refusal)) from None

    def _move_on(self, entry: Entry) -> None:
        """Ends the latest order, which must have made any throw that was asked of the witnesses."""
        last = self._order.caused[-1] if self._order and self._order.caused else None
        if last and events.is_witnessing(last.event) and not self._sealed_since:
            self._findings.fail(entry.n, f"The throw that entry {last.n} waits for was never made.")
        self.finish()

    def _opening_facts(self, started: events.CampaignStarted) -> list[events.Fact] | None:
        """The open set-up that the scenario calls for, or None for a branch or older rules."""
        game = self._views.whole.game
        is_current = self._is_current(started.system, started.version, game.system.version)
        if started.parent or not is_current:
            return None
        scenario = msgspec.convert(started.scenario, game.system.scenario_type)
        return [fact for lane, fact in game.system.set_up(scenario) if lane == OPEN]

    def _is_current(self, system: str, version: int, current: int) -> bool:
        if not 1 <= version <= current:
            raise Fault(
                f"It names version {version} of the {system} rules, and this Decklog knows of "
                f"none but 1 to {current}."
            )
        if version < self._versions.get(system, 1):
            raise Fault(f"It goes back to version {version} of the {system} rules.")
        self._versions[system] = version
        return version == current

    def _open(self, entry: Entry, given: events.OrderGiven) -> None:
        before = self._views.whole
        self._order = OrderRecord(before, entry.n, entry.lane, given, [])
        self._latest_orders.note(self._order, self._views)
        self._rerunnable = None
        if given.overdue:
            self._check_overdue(entry, given)
        name, current = rules_for(self._order)
        if not self._is_current(name, given.version, current):
            return
        order = orders.recorded_order(before.game, given.order)
        if order is None or given.by not in self._views.seats():
            raise Fault("It is not an order that any seat in this game can give.")
        if _is_free(given) and given.epilogue != before.finished:
            raise Fault("An order is marked as the epilogue if, and only if, it follows the end.")
        if given.epilogue and (before.witnesses or not _is_free(given)):
            raise Fault("An epilogue has only free rolls and cards, and no witness.")
        if self._partial and self._bears_on(self._order, before.game):
            self._check_by_hand(entry.n, given, order)
            return
        try:
            legal = orders.check(self._views[given.by], given.by, order)
        except DecklogError as refusal:
            raise Fault(f"The rules refuse this order. {refusal}") from None
        if (legal.order, legal.lane) != (order, entry.lane):
            raise Fault("It is not recorded in the words, or the lane, that the rules give it.")
        self._rerunnable = order
        self._check_by_hand(entry.n, given, order)

    def _check_overdue(self, entry: Entry, given: events.OrderGiven) -> None:
        """Lists an order that was given for a side, which must have missed its deadline."""
        view = self._views[PLAYER]
        if not (view.deadline and given.by in view.deadline.overdue(given.time)):
            raise Fault("It was given for a side that had not missed a deadline.")
        standing = [order.kind for order in view.game.current.system.standing_orders]
        if entry.lane != OPEN or given.order.get("kind") not in standing:
            raise Fault("After a deadline, a side may be given only the order that ends its step.")
        self._findings.remarks.append(
            f"At entry {entry.n}, the umpire went on without {given.by}, after its deadline."
        )

    def _check_by_hand(self, n: int, given: events.OrderGiven, order: Order) -> None:
        """Lists a change by hand, which must have had any consent that it needed."""
        view = self._views[given.by]
        try:
            change = by_hand.change_in(view, given.by, order)
        except Exception:
            if self._partial:  # The rules may have looked for something that is sealed.
                return
            raise
        if change is None:
            return
        words = orders.order_in_words(view.game, given.order)
        self._findings.listed["by hand"].append(n)
        self._findings.remarks.append(by_hand_remark(n, given.by, words, change))
        if by_hand.needs_consent(view, given.by, change) and not by_hand.has_consent(view, given):
            raise Fault(
                "It is a change by hand, with neither the umpire's word nor the consent of every "
                "player."
            )

    def _place(self, entry: Entry, event: events.Event) -> None:
        """Files an entry under its order, or makes sure that it needs none."""
        if isinstance(event, _OUTSIDE_THE_RULES):
            if getattr(event, "ended", False) and not self._views.whole.finished:
                raise Fault("It says that the campaign has ended, which it has not.")
            return
        if self._order and event.cause == self._order.n:
            self._order.caused.append(Recorded(entry.n, entry.lane, event))
            return
        of_a_sealed_order = event.cause in self._sealed_since
        if events.is_witnessing(event) or (of_a_sealed_order and isinstance(event, _PAUSES)):
            return
        may_show = self._views.whole.game.current.system.sealed_orders_show
        if of_a_sealed_order and isinstance(event, events.CardMoved):
            self._place_unseen_card(event)
        elif of_a_sealed_order and (may_show or event.cause in self._shown or self._out_of_step()):
            self._findings.count["not rerun"] += event.cause not in self._shown
            self._shown.add(event.cause)
        elif event.cause == SET_UP and isinstance(event, events.Fact | events.BattleBegun):
            self._place_in_set_up(entry, event)
        elif event.cause or not self._stands_alone(entry, event):
            raise Fault(f"No order called for this {event.kind}.")

    def _place_unseen_card(self, moved: events.CardMoved) -> None:
        """A secret order may show that it took or put back a card, or shuffled, and no more."""
        if moved.card or moved.move not in ("dealt", "put back", "shuffled"):
            raise Fault("No secret order can move a card face up.")
        is_counted = moved.cause in self._dealt or moved.cause in self._shown
        self._findings.count["not rerun"] += not is_counted
        self._dealt.add(moved.cause)

    def _out_of_step(self) -> bool:
        """Whether a side may have sealed an order for a thing that the umpire had made open.

        Release 0.1.0 wrote such an override in the umpire's lane alone. The order is run again
        once the lanes are opened.
        """
        return self._umpire_has_secrets and notes_lane(UMPIRE) not in self._views.whole.lanes

    def _place_in_set_up(self, entry: Entry, fact: events.Event) -> None:
        begun = self._order or self._findings.count["rerun"] or self._findings.count["not rerun"]
        if entry.lane != OPEN:
            agrees = self._views.whole.game.keeps_secrets()
        else:
            due = self._set_up
            agrees = due is None or (bool(due) and due.pop(0) == fact.but(time="", cause=0))
        if begun or self._stretch or not agrees:
            raise Fault("It is not part of the set-up that the scenario calls for.")

    def _stands_alone(self, entry: Entry, event: events.Event) -> bool:
        whole = self._views.whole
        match event:
            case events.LanesOpened():
                return whole.finished
            case events.DiceRolled(rule=WHIM.rule, source="fair"):
                return whole.game.throws_to_decide(owner_of(entry.lane))
        return False

    def _may_need_secrets(self, record: OrderRecord) -> bool:
        games = record.before.game, self._views.whole.game
        return self._partial and any(self._bears_on(record, game) for game in games)

    def _bears_on(self, record: OrderRecord, game: Game) -> bool:
        """Whether a secret may bear on the order."""
        if _is_free(record.given):
            return not is_self_contained(record)
        return self._has_secrets(game)

    def _has_secrets(self, game: Game) -> bool:
        left_out = (lane for lane in self._left_out if game.battle or not is_for_battles(lane))
        return game.keeps_secrets() or any(left_out)

    def _rerun(self, record: OrderRecord, order: Order) -> None:
        if record.caused and isinstance(record.caused[-1].event, events.OrderAbandoned):
            record = record._replace(caused=record.caused[:-1])
        try:
            run_again(record, order)
        except Diverged as divergence:
            self._findings.fail(divergence.n, _difference(divergence, record.n))
        except DecklogError as refusal:
            self._findings.fail(record.n, f"The rules refuse an answer to this order. {refusal}")
        else:
            self._findings.empty_throws -= {caused.n for caused in record.caused}


def run_again(record: OrderRecord, order: Order) -> None:
    """Raises `Diverged` unless the order writes what is recorded, as far as any pause."""
    transcript = Transcript(record)
    with suppress(AnswerNeeded):
        orders.run(record.before, record.given.by, order, record.lane, transcript)
        transcript.finish()


def rules_for(record: OrderRecord) -> tuple[str, int]:
    """The name of the rules that carry out an order, and their present version."""
    system = record.before.game.current.system
    return ("free", free.VERSION) if _is_free(record.given) else (system.name, system.version)


def is_self_contained(record: OrderRecord) -> bool:
    """Whether it is a free order that no secret bears on. A deck's draws depend on the hands."""
    deck = str(record.given.order.get("deck", ""))
    return _is_free(record.given) and not record.before.shelf.pile(deck).hands


def _is_free(given: events.OrderGiven) -> bool:
    return str(given.order.get("kind")) in free.FREE_ORDERS


def _difference(divergence: Diverged, order: int) -> str:
    expected, found = divergence.expected, divergence.found
    if expected is None:
        return f"The order at entry {order} was complete before this, and did not call for it."
    wanted = expected if isinstance(expected, str) else _described(expected)
    if found is None:
        return f"The order at entry {order} is cut short here: the rules go on to {wanted}."
    if isinstance(expected, events.Event) and type(expected) is type(found):
        names = (name for name in expected.__struct_fields__ if name not in ("time", "cause"))
        field = next((n for n in names if getattr(expected, n) != getattr(found, n)), "lane")
        return f'Run again, the order at entry {order} gives a different "{field}" for {wanted}.'
    return f"Run again, the order at entry {order} calls for {wanted}, not {_described(found)}."


def _described(event: events.Event) -> str:
    if isinstance(event, events.Chance):
        return f"“{chance_text(event)[:-1]}”"
    return event.kind
