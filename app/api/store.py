"""The handle on a store of campaigns."""

import os
import re
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self
from warnings import warn

import msgspec

from decklog.api.addresses import check_not_an_address
from decklog.api.auditing import FailedAudit, audit_file, audit_spool, spooled
from decklog.api.campaign import Campaign, parsed
from decklog.api.drafts import Draft, load_scenario
from decklog.api.importing import take_in
from decklog.api.salvaging import cut_to_sound_part
from decklog.api.seat import campaign_dice
from decklog.api.sharing import Invited, invited
from decklog.audit import Audit, Comparison, comparison
from decklog.domain.campaign import Campaign as Aggregate
from decklog.domain.errors import Advice, BadInput, DecklogError, NotFound, Refused
from decklog.domain.log.canonical import canonical
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.progress import Progress
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.domain.words import find_name
from decklog.importers.exports import read_export
from decklog.service import host, seat_tokens
from decklog.service.backups import Restored, back_up, copy_store, restore
from decklog.service.host import checked_name
from decklog.service.logbook import Logbook
from decklog.store.application import Database, name_of
from decklog.store.files import default_store, expanded
from decklog.store.rows import CampaignListing
from decklog.store.temp_folders import temp_folder
from decklog.systems import installed

if TYPE_CHECKING:
    from decklog.api.recovery import Salvaged


class Stored(NamedTuple):
    name: str
    system: str
    title: str
    head: int
    to_move: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    """Those that it may be opened as. On a server the token decides, so there are none."""
    to_consent: tuple[str, ...] = ()
    finished: bool = False
    played: str = ""
    """The date, in UTC, of its last entry."""


class Store:
    """Nothing is put on disk until there is a campaign to keep."""

    def __init__(self, target: Path | str, systems: Systems) -> None:
        self.path = name_of(target)
        self._target = target
        self._systems = systems
        self._opened: Database | None = None

    @classmethod
    def _temporary(cls) -> Self:
        """One that is deleted once nothing uses it."""
        with ExitStack() as cleanup:
            store = cls(cleanup.enter_context(temp_folder()) / "decklog.db", installed())
            cleanup.callback(store._database().factory.close)  # Windows deletes no open file.
            weakref.finalize(store._database(), cleanup.pop_all().close)
        return store

    def new(
        self,
        scenario: str | Path,
        name: str,
        *,
        seed: str | int | None = None,
        dice: CampaignDice = "fair",
        roster: str | Path | None = None,
        settings: Mapping[str, object] | None = None,
        tables: Mapping[str, str | Path] | None = None,
        side: str | None = None,
    ) -> Campaign:
        """Starts a campaign from a bundled scenario or a TOML file. A `seed` makes it practice."""
        name = checked_name(name)
        roster = None if roster is None else expanded(roster)
        files = {key: expanded(file) for key, file in (tables or {}).items()}
        system, prepared = load_scenario(scenario, self._systems, roster, settings, files)
        seed, dice = None if seed is None else str(seed), campaign_dice(dice)
        canonical([seed, prepared])
        if side is not None:
            find_name(side, (*system.sides(prepared), "umpire"), "side")
        return self._begin(system, prepared, name, dice, seed).seen_by(side)

    def _start(self, draft: Draft, name: str, *, dice: CampaignDice = "fair") -> Campaign:
        name = checked_name(name)
        return self._begin(draft.system, draft.scenario, name, campaign_dice(dice), None)

    def open(self, name: str, side: str | None = None) -> Campaign:
        """A stored campaign, as a side sees it, or `umpire`. With no side it shows no secret."""
        listings = {listing.name: listing for listing in self._listings()}
        if not listings:
            raise NotFound(f'There is no campaign called "{name}": {self.path} has none yet.')
        return Campaign(self._logbook(listings[find_name(name, listings, "campaign")]), side)

    def campaigns(self) -> list[Stored]:
        """In the order in which they were stored."""
        return [self._stored(listing) for listing in self._listings()]

    def import_log(
        self,
        path: str | Path,
        name: str | None = None,
        *,
        salvage: bool = False,
        progress: Progress | None = None,
    ) -> Campaign:
        """Audits an export and stores it whole. A longer copy of a stored log extends it.

        With `salvage`, a damaged one is taken as far as it is sound, and `Advice` states the loss.
        """
        path = expanded(path)
        name = None if name is None else checked_name(name)
        with spooled(path, progress) as spool:
            if salvage:
                cut_to_sound_part(spool, path, self._systems, progress)
            elif not (findings := audit_spool(spool, self._systems, progress)):
                raise FailedAudit(path, findings)
            campaign = Aggregate.begin(next(iter(spool)), self._systems)
            return Campaign(take_in(self._database(), spool, campaign, name, progress))

    def invite_organiser(self, player: str) -> str:
        """A token that umpires every campaign on a server, and may start and import them."""
        return seat_tokens.issue(self._database(), seat_tokens.EVERY_CAMPAIGN, UMPIRE, player)

    def organisers(self) -> list[Invited]:
        return invited(seat_tokens.issued(self._database(), seat_tokens.EVERY_CAMPAIGN))

    def revoke_organiser(self, which: str) -> list[Invited]:
        return invited(seat_tokens.revoke(self._database(), seat_tokens.EVERY_CAMPAIGN, which))

    def copy_to(self, target: str | Path | None, *, salvage: bool = False) -> list[Stored]:
        """Every campaign and seat, and the key, into an empty store.

        With `salvage`, a damaged store is copied as far as it can be read, and `Advice` states
        each loss. Its campaigns must then be opened again.
        """
        if salvage:
            from decklog.api.recovery import UNSEEN

            for loss in (*self._salvage_to(target).losses, UNSEEN):
                warn(Advice(loss), stacklevel=1)
            with connect(target) as other:
                return other.campaigns()
        if not self.campaigns():
            raise NotFound(f"There is no campaign in {self.path} to copy.")
        with connect(target) as other:
            copy_store(self._database(), other._database())
            return other.campaigns()

    def _salvage_to(
        self, target: str | Path | None, progress: Progress | None = None
    ) -> "Salvaged":
        from decklog.api.recovery import salvage

        if not isinstance(self._target, Path):
            raise Refused("Only a SQLite file can be salvaged. Name it with --store.")
        if not (self._target.exists() or Path(f"{self._target}-wal").exists()):
            raise NotFound(f"There is no store at {self.path} to salvage.")
        with connect(target) as other:
            if type(other) is not Store:
                raise Refused("Salvage into a new file or a PostgreSQL database, not a server.")
        self.close()  # Reading a file that SQLite has open would release its locks.
        return salvage(self._target, other._target, self._systems, progress)

    def backup(self, path: str | Path) -> Path:
        """Every campaign and seat, and the key, in one private file. Others may go on writing."""
        path = expanded(path)
        if not self._listings():
            raise NotFound(f"There is no campaign in {self.path} to back up.")
        back_up(self._database(), path, self._systems)
        return path

    def restore(self, path: str | Path) -> Restored:
        """Puts the store back as it was in a backup. Its campaigns must then be opened again."""
        self.close()
        return restore(expanded(path), self._target, self._systems)

    def _environment(self) -> dict[str, str]:
        """What another process needs in order to `connect` to the same store."""
        return {"DECKLOG_STORE": str(self._target)}

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store {self.path}>"

    def _database(self) -> Database:
        self._opened = self._opened or Database(self._target)
        return self._opened

    def _begin(
        self, system: AnySystem, scenario: Scenario, name: str, dice: CampaignDice, seed: str | None
    ) -> Campaign:
        listing = host.begin(
            self._database(), self._systems, system, scenario, name=name, dice=dice, seed=seed
        )
        return Campaign(self._logbook(listing))

    def _stored(self, listing: CampaignListing) -> Stored:
        log = self._logbook(listing)
        stored = Stored(listing.name, listing.system, listing.title, log.head())
        # One damaged campaign must not hide the rest.
        with suppress(DecklogError, msgspec.ValidationError):
            now = log.view(PLAYER, stored.head)
            stored = stored._replace(
                to_move=now.awaited, sides=now.sides, to_consent=now.to_consent
            )
            return stored._replace(finished=now.finished, played=log.last_played())
        return stored

    def _listings(self) -> list[CampaignListing]:
        unmade = isinstance(self._target, Path) and not os.path.exists(self._target)  # noqa: PTH110
        return [] if unmade else self._database().listings()

    def _logbook(self, listing: CampaignListing) -> Logbook:
        return Logbook(self._database(), listing, self._systems)


def connect(target: str | Path | None = None, token: str | None = None) -> Store:
    """A file, a PostgreSQL database or a server. Default: `DECKLOG_STORE`, or the user's own."""
    target = target or os.environ.get("DECKLOG_STORE") or default_store()
    url = re.match(r"(\w{2,})://", target) if isinstance(target, str) else None
    if url is None:
        if isinstance(target, str):
            check_not_an_address(target, token)
        return Store(expanded(target).absolute(), installed())
    if url[1] in ("postgresql", "postgres"):
        return Store(target, installed())
    if url[1].lower() not in ("http", "https"):
        raise BadInput(
            f"A store is a file, a postgresql:// URL or a server's https://, not {url[0]}."
        )
    from decklog.api.served import Served

    return Served(str(target), token or os.environ.get("DECKLOG_TOKEN"), installed())


def verify(
    path: str | Path, receipts: Iterable[str] | str = (), *, progress: Progress | None = None
) -> Audit:
    """Audits an exported log. It needs no store."""
    return audit_file(expanded(path), installed(), progress, parsed(receipts))


def read(path: str | Path) -> Campaign:
    """An export that passes its audit, opened with all that it holds. It needs no store."""
    return Store._temporary().import_log(path, "export").seen_by(UMPIRE)


def compare(first: str | Path | Campaign, second: str | Path | Campaign) -> Comparison:
    """Where two logs part. Each is a campaign or an export."""
    ours, theirs = (
        each.entries() if isinstance(each, Campaign) else read_export(expanded(each))
        for each in (first, second)
    )
    return comparison.compare(ours, theirs)
