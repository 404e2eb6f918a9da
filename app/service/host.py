"""The host: begins campaigns, and carries out commands on them."""

import os
import random
import secrets
import time
import unicodedata
import uuid
from datetime import UTC, date, datetime
from functools import lru_cache
from hashlib import sha256

from decklog.domain.campaign import Campaign
from decklog.domain.errors import BadInput, DecklogError, OutOfDate, Refused, StoreError
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import OPEN, UMPIRE
from decklog.domain.log.receipts import Receipt
from decklog.domain.log.shares import Keeper
from decklog.domain.play import disputes, soundness
from decklog.domain.play.corrections import Corrections
from decklog.domain.play.history import record_of
from decklog.domain.play.referee import Branch, Referee, World
from decklog.domain.play.views import Views
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.service import commands, keepers
from decklog.service.logbook import Committed, Logbook
from decklog.service.note_commands import NoteWriter
from decklog.store.application import Conflict, Database
from decklog.store.keys import KeyFile
from decklog.store.rows import CampaignListing, CommandResult, StreamRow

LONGEST_NAME = 100
PATIENCE = 60
"""The seconds for which a command goes on trying while other writers get in first."""
_BY_POST = "To send an order to its host, put --post FILE before the command."


def checked_name(name: str) -> str:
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
    *,
    name: str,
    dice: CampaignDice,
    seed: str | None,
    branch: Branch | None = None,
) -> CampaignListing:
    campaign = str(uuid.uuid4())
    if seed is None:
        keys = database.keys
        if not keys.exists() and (keyed := [c for c in database.listings() if c.keyed]):
            raise StoreError(_lost_key(keys, keyed[0]))
        keys.create()
        keeper = keys.keeper(campaign, campaign, _nonce())
    else:
        keeper = Keeper.for_practice(seed)
    referee = Referee.start(
        systems,
        system,
        scenario,
        campaign=campaign,
        dice=dice,
        seed=seed,
        keeper=keeper,
        world=_now(),
        branch=branch,
    )
    listing = CampaignListing(name, system.name, scenario.title, campaign, keyed=seed is None)
    database.add_campaign(listing, lambda: referee.entries)
    return listing


class Host:
    def __init__(self, logbook: Logbook) -> None:
        self._log = logbook
        self._keys = logbook.database.keys
        self._derived: tuple[object, Keeper | None] = None, None

    def submit(
        self,
        seat: str,
        command: commands.Command,
        key: str | None = None,
        expect: int | None = None,
        player: str = "",
        owner: str = "",
    ) -> CommandResult:
        """Commits all that follows from a command, or nothing.

        If another writer gets in first, the draft is dropped unseen and made again on the new
        head. A command that comes with a `key` is done once, however often it is sent. Each
        `owner` has keys of its own.
        """
        deeds = fingerprint = ""
        if key is not None:
            deeds = f"{self._log.listing.stream}/key/{_hash(key and owner + key)}"
            fingerprint = _hash((seat, commands.gist(command)))
        deadline = time.monotonic() + PATIENCE
        first_seen: Campaign | None = None
        while time.monotonic() < deadline:
            views = self._log.views()
            before = views.whole
            first_seen = first_seen or before
            try:
                _check_fresh(command, expect, first_seen, before)
                with soundness.blaming_overrides(views):
                    referee = self._carry_out(seat, command, views, player)
                deed = CommandResult(before.head + 1, referee.views.whole.head, fingerprint)
                self._commit(referee.entries, [StreamRow(deeds, 1, deed)] * (key is not None))
            except (DecklogError, Conflict) as fault:
                # A key is looked up only now: a repeat is refused, or collides with its own deed.
                if key is not None and (done := self._log.database.record.last(deeds)):
                    return _repeated(done.value, fingerprint, key)
                if isinstance(fault, DecklogError):
                    raise
                time.sleep(random.uniform(0, 0.02))
            else:
                self._log.remember(Committed(views, referee.draft))
                return deed.but(news=_called_on(before) != _called_on(referee.views.whole))
        raise StoreError("Other writers are keeping this campaign busy. Nothing was written.")

    def receipt(self, n: int | None = None) -> Receipt:
        now = self._log.views().whole
        self._check_whole(now)
        link = now.link if n is None else next(self._log.entries(n - 1, n)).link
        return Receipt.issue(self._keeper(now), now.id, n or now.head, link)

    def keeps_dice(self) -> bool:
        """Whether the key file is the one that the campaign's fair dice come from."""
        return self._keys.secret() is not None and bool(self._own_keeper(self._log.view(UMPIRE)))

    def _commit(self, entries: list[Entry], deeds: list[StreamRow[CommandResult]]) -> None:
        rows = [StreamRow(self._log.listing.stream, entry.n, entry) for entry in entries]
        try:
            self._log.database.record.append([*rows, *deeds])
        except Conflict:
            # A database that restarts may commit, lose its answer, and be sent the rows again.
            if not any(list(self._log.entries(e.n - 1, e.n)) == [e] for e in entries[:1]):
                raise

    def _carry_out(
        self, seat: str, command: commands.Command, views: Views, player: str
    ) -> Referee:
        whole = views.whole
        self._check_whole(whole)
        paused = None
        if whole.waiting and whole.waiting.order and isinstance(command, commands.ResumingCommand):
            paused = record_of(self._log, whole.waiting.order)
        taking_over = isinstance(command, commands.TakeOver)
        keeper = self._new_keeper(whole) if taking_over else self._keeper(whole)
        world = _now(player)
        referee = Referee(views, keeper, world, self._log.recalled, paused)
        match command:
            case commands.GiveOrder():
                referee.give(seat, command.order, command.dice)
            case commands.GiveAnswer():
                referee.answer(seat, command.text)
            case _ if isinstance(command, commands.NoteCommand):
                NoteWriter(referee, self._log, seat, world).carry_out(command)
            case commands.PlayAutomaton():
                referee.play(command.seats, command.dice)
            case commands.TakeOver():
                referee.join(keepers.open_request(self._log, whole))
            case commands.JoinAsWitness() | commands.RemoveWitness() | commands.GiveShare():
                keepers.hear(command, referee, self._log)
            case commands.RaiseDispute() | commands.RuleOnDispute():
                if isinstance(command, commands.RuleOnDispute):
                    command = command.but(dispute=disputes.meant_by(whole, command.dispute))
                event = command.event(seat)
                disputes.check(whole, event)
                referee.write(event, OPEN)
            case _:
                _correct(command, Corrections(referee, self._log, seat))
        return referee

    def _check_whole(self, whole: Campaign) -> None:
        if whole.sealed_lanes:
            raise Refused(
                f'"{self._log.listing.name}" is one side\'s copy, with other lanes sealed, '
                f"so it can be read but not played or signed for. {_BY_POST}"
            )

    def _keeper(self, whole: Campaign) -> Keeper:
        listing = self._log.listing
        if whole.seed is not None:
            return Keeper.for_practice(whole.seed)
        if keeper := self._own_keeper(whole):
            return keeper
        if listing.keyed:
            raise StoreError(_lost_key(self._keys, listing))
        raise Refused(
            f'The dice of "{listing.name}" are kept by the store that it came from. {_BY_POST} '
            "Or, to become its host, with fresh dice and no more imports from the old one, run: "
            f'decklog take-over "{listing.name}"'
        )

    def _own_keeper(self, whole: Campaign) -> Keeper | None:
        grounds = whole.host, self._keys.stamp()
        if self._derived[0] != grounds:
            self._derived = grounds, self._derive_keeper(whole)
        return self._derived[1]

    def _derive_keeper(self, whole: Campaign) -> Keeper | None:
        if not (whole.host and self._keys.exists()):
            return None
        keeper = self._keys.keeper(self._log.listing.stream, whole.id, whole.host.nonce)
        return keeper if keeper.made(whole.host) else None

    def _new_keeper(self, whole: Campaign) -> Keeper:
        if whole.seed is not None:
            raise Refused("A practice campaign's dice come from its seed, so it plays anywhere.")
        self._keys.create()
        return self._keys.keeper(self._log.listing.stream, whole.id, _nonce())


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
    command: commands.Command, expect: int | None, first_seen: Campaign, now: Campaign
) -> None:
    if expect is not None and expect != now.head:
        raise OutOfDate(f"The log is at entry {now.head}, not {expect}. Look again, then order.")
    if now.head != first_seen.head and isinstance(command, commands.CorrectionCommand):
        raise OutOfDate("Someone else has just written to the log. Look again, then correct it.")
    if isinstance(command, commands.GiveAnswer) and now.waiting != first_seen.waiting:
        raise OutOfDate("Someone else has just answered that question.")


def _called_on(campaign: Campaign) -> object:
    request = campaign.waiting and campaign.waiting.request
    return campaign.awaited, campaign.to_consent, request, campaign.typed


def _repeated(deed: CommandResult, fingerprint: str, key: str) -> CommandResult:
    if deed.command != fingerprint:
        raise Refused(f'The key "{key}" was used for something else, at entry {deed.first}.')
    return deed


def _lost_key(keys: KeyFile, listing: CampaignListing) -> str:
    fault = "is not the one that holds" if keys.exists() else "is missing, and it holds"
    return (
        f'The key file {keys.path} {fault} the dice of "{listing.name}". Put that file back, '
        "restore a backup, which has it, or "
        f'go on with fresh dice by running: decklog take-over "{listing.name}"'
    )


def _hash(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def _nonce() -> str:
    return secrets.token_hex(16)


def _now(player: str = "") -> World:
    now = datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
    return World(now, _local_date(now), os.urandom, player)


@lru_cache(maxsize=1)
def _local_date(now: str) -> str:
    """Once a second is enough, as each asking looks at the disk for the time zone."""
    return date.today().isoformat()
