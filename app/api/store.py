"""The public `Store`, and the functions that open a store or an export."""

import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self
from warnings import warn

from decklog.api.campaign import Campaign
from decklog.audit import Comparison, comparison
from decklog.domain.errors import Advice, NotFound, Refused
from decklog.domain.log.canonical import canonical
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.progress import Progress
from decklog.domain.system import Systems
from decklog.domain.words import find_name
from decklog.importers.exports import read_export
from decklog.service import seat_tokens
from decklog.service.backups import Restored, back_up, copy_store, restore
from decklog.service.host import checked_name
from decklog.service.seat_tokens import EVERY_CAMPAIGN, Invited
from decklog.session.orders import campaign_dice
from decklog.session.repository import LocalRepository, open_repository
from decklog.session.scenarios import load_scenario
from decklog.session.session import Stored
from decklog.store.application import Database, name_of
from decklog.store.files import expanded
from decklog.store.temp_folders import temp_folder
from decklog.systems import installed

if TYPE_CHECKING:
    from decklog.api.recovery import Salvaged


class Store:
    """The campaigns in a file, a PostgreSQL database or a server. `connect` returns one."""

    def __init__(
        self, target: str | Path | None, systems: Systems, token: str | None = None
    ) -> None:
        self._repository, self._systems = open_repository(target, token, systems), systems
        self.path = name_of(self._repository.target)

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
        where: Mapping[str, str | int | Sequence[str | int]] | None = None,
    ) -> Campaign:
        """Starts a campaign from a bundled scenario or a TOML file. A `seed` makes it practice.

        `where` takes only some of the roster's rows, as in `{"Convoy": "HX 84"}`.
        """
        name = checked_name(name)
        system, prepared = load_scenario(scenario, self._systems, roster, settings, tables, where)
        seed, dice = None if seed is None else str(seed), campaign_dice(dice)
        canonical([seed, prepared])
        if side is not None:
            find_name(side, (*system.sides(prepared), UMPIRE), "side")
        return Campaign(self._repository.begin(system, prepared, name, dice, seed).seen_by(side))

    def open(self, name: str, side: str | None = None) -> Campaign:
        """Opens a campaign as a side sees it, or as `umpire`. With no side it shows no secret."""
        return Campaign(self._repository.open(name, side))

    def campaigns(self) -> list[Stored]:
        """Lists the campaigns, in the order in which they were stored."""
        return self._repository.campaigns()

    def rename(self, name: str, new: str) -> None:
        """Changes the name by which a campaign is opened. Nothing else about it changes."""
        self._repository.rename(name, new)

    def archive(self, name: str, archived: bool = True) -> None:
        """Marks a campaign as put away, or brings it back. It can still be opened and played."""
        self._repository.archive(name, archived)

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
        return Campaign(self._repository.import_log(expanded(path), name, salvage, progress))

    def invite_organiser(self, player: str) -> str:
        """Issues a token that umpires every campaign on a server, and may start and import them."""
        return seat_tokens.issue(self._database(), EVERY_CAMPAIGN, UMPIRE, player)

    def organisers(self) -> list[Invited]:
        return seat_tokens.issued(self._database(), EVERY_CAMPAIGN)

    def revoke_organiser(self, which: str) -> list[Invited]:
        return seat_tokens.revoke(self._database(), EVERY_CAMPAIGN, which)

    def copy_to(self, target: str | Path | None, *, salvage: bool = False) -> list[Stored]:
        """Copies every campaign and seat, and the key, into an empty store.

        With `salvage`, a damaged store is copied as far as it can be read, and `Advice` states
        each loss. Its campaigns must then be opened again.
        """
        if salvage:
            from decklog.api.recovery import UNSEEN

            for loss in (*self._salvage_to(target).losses, UNSEEN):
                warn(Advice(loss), stacklevel=1)
        elif not self.campaigns():
            raise NotFound(f"There is no campaign in {self.path} to copy.")
        with connect(target) as other:
            if not salvage:
                copy_store(self._database(), other._database())
            return other.campaigns()

    def backup(self, path: str | Path) -> Path:
        """Writes every campaign and seat, and the key, to one private file. Play may go on."""
        path = expanded(path)
        if not self._local().listings():
            raise NotFound(f"There is no campaign in {self.path} to back up.")
        back_up(self._database(), path, self._systems)
        return path

    def restore(self, path: str | Path) -> Restored:
        """Puts the store back as it was in a backup. Its campaigns must then be opened again."""
        self._local().close()
        return restore(expanded(path), self._repository.target, self._systems)

    def close(self) -> None:
        self._repository.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store {self.path}>"

    @classmethod
    def _temporary(cls) -> Self:
        """A store that is deleted once nothing uses it."""
        with ExitStack() as cleanup:
            store = cls(cleanup.enter_context(temp_folder()) / "decklog.db", installed())
            cleanup.callback(store._database().factory.close)  # Windows deletes no open file.
            weakref.finalize(store._database(), cleanup.pop_all().close)
        return store

    def _salvage_to(
        self, target: str | Path | None, progress: Progress | None = None
    ) -> "Salvaged":
        from decklog.api.recovery import salvage  # It would slow the start of every command.

        source = self._repository.target
        if not isinstance(source, Path):
            raise Refused("Only a SQLite file can be salvaged. Name it with --store.")
        if not (source.exists() or Path(f"{source}-wal").exists()):
            raise NotFound(f"There is no store at {self.path} to salvage.")
        with connect(target) as other:
            if not isinstance(other._repository, LocalRepository):
                raise Refused("Salvage into a new file or a PostgreSQL database, not a server.")
        self.close()  # Reading a file that SQLite has open would release its locks.
        return salvage(source, other._repository.target, self._systems, progress)

    def _local(self) -> LocalRepository:
        if not isinstance(self._repository, LocalRepository):
            raise Refused("That is done on the server's own machine, with its own --store.")
        return self._repository

    def _database(self) -> Database:
        return self._local().database()


def connect(target: str | Path | None = None, token: str | None = None) -> Store:
    """Opens a file, a PostgreSQL database or a server: by default `DECKLOG_STORE`, or your own."""
    return Store(target, installed(), token)


def read(path: str | Path) -> Campaign:
    """Opens an export that passes its audit, with all that it holds. It needs no store."""
    return Store._temporary().import_log(path, "export").seen_by(UMPIRE)


def compare(first: str | Path | Campaign, second: str | Path | Campaign) -> Comparison:
    """Finds where two logs part. Each is a campaign or an export."""
    ours, theirs = (
        each.entries() if isinstance(each, Campaign) else read_export(expanded(each))
        for each in (first, second)
    )
    return comparison.compare(ours, theirs)
