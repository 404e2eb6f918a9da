"""Begins campaigns, carries out commands on them, and issues their seats."""

import os
import unicodedata
import uuid
from collections.abc import Iterable
from datetime import UTC, date, datetime
from functools import lru_cache
from hashlib import sha256

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput, DecklogError, OutOfDate, Refused, StoreError
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import (
    CampaignDice,
    DeckSet,
    DisputeRaised,
    DisputeRuled,
    OrderWithdrawn,
    Shelved,
    TableSet,
)
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE
from decklog.domain.log.receipts import Receipt
from decklog.domain.play import shelving, soundness, withdrawals
from decklog.domain.play.corrections import Corrections, check_dispute, dispute_meant_by, objection
from decklog.domain.play.history import record_of
from decklog.domain.play.referee import Branch, Environment, Referee
from decklog.domain.play.views import Views
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.domain.words import find_name
from decklog.projections.logbook import Logbook
from decklog.retries import attempts
from decklog.service import commands, keepers, notifications, seat_tokens
from decklog.service.news import News, waiting_for
from decklog.service.note_commands import NoteWriter
from decklog.store.application import BUSY, PATIENCE, Database
from decklog.store.faults import Conflict
from decklog.store.rows import CampaignListing, CommandResult, SeatToken, StreamRow

LONGEST_NAME = 100


def checked_name(name: str) -> str:
    """Returns a campaign's name without spaces round it, or refuses a bad one."""
    name = name.strip()
    if not 1 <= len(name) <= LONGEST_NAME:
        raise BadInput(f"A campaign's name has from 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise BadInput("A campaign's name must be one line of ordinary text.")
    return name


def begin(
    database: Database,
    systems: Systems,
    system: AnySystem,
    scenario: Scenario,
    name: str,
    dice: CampaignDice,
    seed: str | None,
    branch: Branch | None = None,
) -> "Host":
    """Starts a campaign and stores its first entries. With a `seed` it is a practice game."""
    campaign = str(uuid.uuid4())
    referee = Referee.start(
        systems,
        system,
        scenario,
        campaign=campaign,
        dice=dice,
        seed=seed,
        keeper=keepers.first_keeper(database, campaign, seed),
        world=_now(),
        branch=branch,
    )
    listing = CampaignListing(name, system.name, scenario.title, campaign, keyed=seed is None)
    database.add_campaign(listing, lambda: referee.entries)
    return Host(Logbook(database, listing, systems))


class Host:
    """Acts on a campaign in a store that this process has open, which trusts whoever opens it."""

    player = seat = ""  # It is reached without a token.

    def __init__(self, log: Logbook) -> None:
        self.log, self.keeper = log, keepers.HostKeeper(log)
        self._has_looked_for_unsent = False

    def alongside(self) -> "Host":
        return Host(self.log.fresh())

    def receipt(self) -> Receipt:
        return self.keeper.receipt()

    def invite(self, seat: str, player: str | None) -> str:
        sides = self.log.view(PLAYER, 1).sides or (PLAYER,)
        seat = find_name(seat, (*sides, UMPIRE, seat_tokens.SPECTATOR), "seat")
        return seat_tokens.issue(self.log.database, self.log.listing.stream, seat, player or seat)

    def seats(self) -> list[seat_tokens.Invited]:
        return seat_tokens.issued(self.log.database, self.log.listing.stream)

    def revoke(self, which: str) -> list[seat_tokens.Invited]:
        return seat_tokens.revoke(self.log.database, self.log.listing.stream, which)

    def set_webhook(self, url: str | None) -> None:
        notifications.Notifications(self.log).set_webhook(url)

    def submit(
        self,
        seat: str,
        command: commands.Command,
        key: str | None = None,
        expect: int | None = None,
        token: SeatToken | None = None,
        last: Entry | None = None,
    ) -> CommandResult:
        """Commits all that follows from a command, or nothing.

        If another writer gets in first, the draft is dropped unseen and made again on the new
        head. A command that comes with a `key` is done once, however often it is sent. On a
        server, each holder of a `token` has keys of his own, and the log's `last` entry may have
        been read along with the token.
        """
        player, owner = (token.player, f"{token.seat}/{token.player}/") if token else ("", "")
        key_stream = fingerprint = ""
        if key is not None:
            key_stream = f"{self.log.listing.stream}/key/{_hash(ascii(key and owner + key))}"
            fingerprint = _hash(commands.fingerprint_text(seat, command))
        first_seen: CampaignState | None = None
        for _ in attempts(PATIENCE):
            views, last = self.log.loader.views(last=last), None
            before = views.whole
            first_seen = first_seen or before
            try:
                _check_fresh(command, expect, first_seen, before)
                with soundness.blaming_overrides(views):
                    referee = self._carry_out(seat, command, views, player)
                result = CommandResult(before.head + 1, referee.views.whole.head, fingerprint)
                messages, destinations = list[StreamRow[object]](), None
                if waiting_for(before) != waiting_for(referee.views.whole):
                    news = News(self.log, seat, views[PLAYER], referee.draft)
                    messages, destinations = notifications.rows_for(news)
                self._commit(referee.entries, key_stream, result, messages)
            except (DecklogError, Conflict) as fault:
                # A key is looked up only now: a repeat is refused, or collides with its own row.
                if key is not None and (done := self.log.database.last(key_stream)):
                    return _repeated(done.value, fingerprint, key)
                if isinstance(fault, DecklogError):
                    raise
            else:
                self.log.remember(views, referee.draft, referee.views)
                if destinations or not self._has_looked_for_unsent:
                    self._has_looked_for_unsent = True
                    notifications.send_waiting(self.log, destinations)
                return result
        raise StoreError(BUSY)

    def _commit(
        self,
        entries: list[Entry],
        key_stream: str,
        result: CommandResult,
        messages: list[StreamRow[object]],
    ) -> None:
        stream = self.log.listing.stream
        rows: list[StreamRow[object]] = [StreamRow(stream, entry.n, entry) for entry in entries]
        if key_stream:
            rows.append(StreamRow(key_stream, 1, result))
        try:
            self.log.database.save(*rows, *messages)
        except Conflict:
            # A database that restarts may commit, lose its answer, and be sent the rows again.
            if not any(list(self.log.entries(e.n - 1, e.n)) == [e] for e in entries[:1]):
                raise

    def _carry_out(
        self, seat: str, command: commands.Command, views: Views, player: str
    ) -> Referee:
        whole = views.whole
        taking_over = isinstance(command, commands.TakeOver)
        keeper = self.keeper.renewed(whole) if taking_over else self.keeper.current(whole)
        paused = None
        if whole.waiting and whole.waiting.order and isinstance(command, commands.ResumingCommand):
            paused = record_of(self.log, whole.waiting.order)
        world = _now(player)
        referee = Referee(views, keeper, world, self.log.recalled, paused)
        match command:
            case commands.GiveOrder():
                referee.give(seat, command.order, command.dice)
            case commands.GiveAnswer():
                referee.answer(seat, command.text)
            case commands.Withdraw():
                order = withdrawals.last_order(self.log, views[seat], seat, player)
                referee.write(OrderWithdrawn(order.given.by, order.n, player), order.lane)
            case _ if isinstance(command, commands.NoteCommand):
                NoteWriter(referee, self.log, seat, world).carry_out(command)
            case commands.SetTables():
                _shelve(referee, (TableSet(seat, name) for name in command.remove))
                _shelve(referee, (TableSet(seat, each.name, each) for each in command.tables))
            case commands.SetDecks():
                _shelve(referee, (DeckSet(seat, name) for name in command.remove))
                _shelve(referee, (DeckSet(seat, each.name, each) for each in command.decks))
            case commands.PlayAutomaton():
                referee.play(command.seats, command.dice)
            case commands.SetDeadline():
                referee.set_deadline(command.seconds)
            case commands.GoOn():
                referee.go_on(seat)
            case commands.TakeOver():
                referee.join(keepers.open_request(self.log, whole))
            case commands.JoinAsWitness() | commands.RemoveWitness() | commands.GiveShare():
                keepers.carry_out(command, referee, self.log)
            case commands.RaiseDispute():
                _record(referee, objection(self.log, seat, command.entry, command.text))
            case commands.RuleOnDispute():
                dispute = dispute_meant_by(whole, command.dispute)
                _record(referee, DisputeRuled(seat, dispute, command.upheld, command.text))
            case _:
                _correct(command, Corrections(referee, self.log, seat))
        return referee


def _record(referee: Referee, event: DisputeRaised | DisputeRuled) -> None:
    check_dispute(referee.views.whole, event)
    referee.write(event, OPEN)


def _shelve(referee: Referee, changes: Iterable[Shelved]) -> None:
    for change in changes:
        checked = shelving.checked(referee.views.whole, change)
        if not shelving.is_no_change(referee.views.whole.shelf, checked):
            referee.write(checked, OPEN)


def _correct(command: commands.CorrectionCommand, corrections: Corrections) -> None:
    match command:
        case commands.Rewind():
            corrections.rewind(command.to, command.reason)
        case commands.Retype():
            corrections.retype(command.entry, command.text, command.reason)
        case commands.Override():
            corrections.override(command.changes, command.reason)
        case commands.Amend():
            corrections.amend(command.changes, command.reason)
        case commands.Consent():
            corrections.consent(agree=command.agree)


def _check_fresh(
    command: commands.Command, expect: int | None, first_seen: CampaignState, now: CampaignState
) -> None:
    """Refuses a command that was meant for an earlier state of the log."""
    if expect is not None and expect != now.head:
        raise OutOfDate(f"The log is at entry {now.head}, not {expect}. Look again, then order.")
    corrects = isinstance(command, commands.CorrectionCommand | commands.Withdraw)
    if corrects and now.head != first_seen.head:
        raise OutOfDate("Someone else has just written to the log. Look again, then correct it.")
    if isinstance(command, commands.GiveAnswer) and now.waiting != first_seen.waiting:
        raise OutOfDate("Someone else has just answered that question.")


def _repeated(result: CommandResult, fingerprint: str, key: str) -> CommandResult:
    if result.command != fingerprint:
        raise Refused(f'The key "{key}" was used for something else, at entry {result.first}.')
    return result


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _now(player: str = "") -> Environment:
    now = datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    return Environment(now, _local_date(now), os.urandom, player)


@lru_cache(maxsize=1)
def _local_date(now: str) -> str:
    """Returns today's date, cached for each second, as finding the time zone reads the disk."""
    return date.today().isoformat()
