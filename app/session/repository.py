"""Lists, starts, imports and opens the campaigns of a file, a database or a server."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import msgspec

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput, DecklogError, NotFound
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import PLAYER
from decklog.domain.progress import Progress
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.domain.words import find_name
from decklog.projections.logbook import Logbook
from decklog.service.host import Host, begin, checked_name
from decklog.session import exports
from decklog.session.moment import Moment
from decklog.session.session import Session, Stored
from decklog.store.application import Database, name_of
from decklog.store.files import default_store, expanded
from decklog.store.rows import CampaignListing

_PLAIN_ADDRESS = re.compile(
    r"https?[:/].*|(localhost|[\d.]+\.\d+\.\d+|\[[\da-f:]+\]|[\w.-]{2,}:\d+"
    r"|\w[\w.-]*\.(com|org|net|edu|info|club|example|local|(?!db)[a-z]{2}))(:\d+)?(/.*)?",
    re.IGNORECASE,
)
_POSSIBLE_ADDRESS = re.compile(r"\w[\w.-]*\.[a-z]+(/.*)?", re.IGNORECASE)
_STORE_FILE = re.compile(r".*\.(db3?|sqlite3?|decklog|store|old|bak)", re.IGNORECASE)


class Repository(Protocol):
    """Where campaigns are kept."""

    @property
    def target(self) -> Path | str:
        """The file or the URL."""

    def campaigns(self) -> list[Stored]: ...

    def names(self) -> list[str]:
        """Lists the campaigns' names, without loading any of them."""

    def open(self, name: str, side: str | None = None) -> Session: ...

    def rename(self, name: str, new: str) -> None: ...

    def archive(self, name: str, archived: bool = True) -> None:
        """Marks a campaign as put away, or brings it back. It opens either way."""

    def begin(
        self, system: AnySystem, scenario: Scenario, name: str, dice: CampaignDice, seed: str | None
    ) -> Session: ...

    def import_log(
        self, path: Path, name: str | None, salvage: bool, progress: Progress | None
    ) -> Session: ...

    def environment(self) -> dict[str, str]:
        """The variables that another process needs in order to connect to the same store."""

    def close(self) -> None: ...


class LocalRepository:
    """A SQLite file or a PostgreSQL database. Nothing is put on disk until there is a campaign."""

    def __init__(self, target: Path | str, systems: Systems) -> None:
        self.target, self._systems = target, systems
        self._opened: Database | None = None

    @classmethod
    def of(cls, database: Database, systems: Systems) -> "LocalRepository":
        """The repository of a database that is open already."""
        repository = cls(database.target, systems)
        repository._opened = database
        return repository

    def database(self) -> Database:
        self._opened = self._opened or Database(self.target)
        return self._opened

    def listings(self) -> list[CampaignListing]:
        unmade = isinstance(self.target, Path) and not os.path.exists(self.target)  # noqa: PTH110
        return [] if unmade else self.database().listings()

    def campaigns(self) -> list[Stored]:
        return [self.stored(listing) for listing in self.listings()]

    def logs(self) -> list[Logbook]:
        return [self._logbook(listing) for listing in self.listings()]

    def names(self) -> list[str]:
        return [listing.name for listing in self.listings()]

    def open(self, name: str, side: str | None = None) -> Session:
        return Session(Host(self._logbook(self._listing(name))), side)

    def rename(self, name: str, new: str) -> None:
        stream = self._listing(name).stream
        self.database().relist(stream, name=checked_name(new))

    def archive(self, name: str, archived: bool = True) -> None:
        stream = self._listing(name).stream
        self.database().relist(stream, archived=bool(archived))

    def begin(
        self, system: AnySystem, scenario: Scenario, name: str, dice: CampaignDice, seed: str | None
    ) -> Session:
        return Session(begin(self.database(), self._systems, system, scenario, name, dice, seed))

    def import_log(
        self, path: Path, name: str | None, salvage: bool, progress: Progress | None
    ) -> Session:
        name = None if name is None else checked_name(name)
        with exports.spooled(path, progress) as spool:
            if salvage:
                exports.cut_to_sound_part(spool, path, self._systems, progress)
            elif not (findings := exports.audit_spool(spool, self._systems, progress)):
                raise exports.FailedAudit(path, findings)
            campaign = CampaignState.begin(next(iter(spool)), self._systems)
            log = exports.store_export(self.database(), spool, campaign, name, progress)
        return Session(Host(log))

    def environment(self) -> dict[str, str]:
        return {"DECKLOG_STORE": str(self.target)}

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None

    def _listing(self, name: str) -> CampaignListing:
        listings = {listing.name: listing for listing in self.listings()}
        if not listings:
            where = name_of(self.target)
            raise NotFound(f'There is no campaign called "{name}": {where} has none yet.')
        return listings[find_name(name, listings, "campaign")]

    def stored(self, listing: CampaignListing) -> Stored:
        log = self._logbook(listing)
        stored = Stored(
            listing.name, listing.system, listing.title, log.head(), archived=listing.archived
        )
        # One damaged campaign must not hide the rest.
        with suppress(DecklogError, msgspec.ValidationError):
            now = log.view(PLAYER, stored.head)
            stored = stored._replace(
                to_move=now.awaited, sides=now.sides, to_consent=now.to_consent
            )
            date = Moment(now).date
            return stored._replace(finished=now.finished, played=log.last_played(), date=date)
        return stored

    def _logbook(self, listing: CampaignListing) -> Logbook:
        return Logbook(self.database(), listing, self._systems)


def open_repository(target: str | Path | None, token: str | None, systems: Systems) -> Repository:
    """Opens a file or a URL: by default `DECKLOG_STORE`, or else the user's own store."""
    target = target or os.environ.get("DECKLOG_STORE") or default_store()
    url = re.match(r"(\w{2,})://", target) if isinstance(target, str) else None
    if url is None:
        if isinstance(target, str):
            _check_not_an_address(target, token)
        return LocalRepository(expanded(target).absolute(), systems)
    if url[1] in ("postgresql", "postgres"):
        return LocalRepository(target, systems)
    if url[1].lower() not in ("http", "https"):
        raise BadInput(
            f"A store is a file, a postgresql:// URL or a server's https://, not {url[0]}."
        )
    from decklog.session.server_repository import ServerRepository  # HTTP is slow to load.

    return ServerRepository(str(target), token or os.environ.get("DECKLOG_TOKEN"), systems)


def _check_not_an_address(target: str, token: str | None) -> None:
    """Refuses the name of a file that does not exist, if it and a token suggest a server.

    A token in the environment may be meant for another store, so it counts for less.
    """
    if os.path.exists(target.partition("/")[0]) or _STORE_FILE.fullmatch(target):  # noqa: PTH110
        return
    has_token = token or os.environ.get("DECKLOG_TOKEN")
    if (has_token and _PLAIN_ADDRESS.fullmatch(target)) or (
        token and _POSSIBLE_ADDRESS.fullmatch(target)
    ):
        address = re.sub(r"(?i)^https?[:/]+", "", target)
        raise BadInput(
            f"There is no file called {target}, and a token is for a server. "
            f"A server's address begins with https://, as in https://{address}. "
            f"If you mean a new file, call it ./{target}"
        )
