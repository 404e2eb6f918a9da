"""The campaigns on a server."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.progress import Progress, tracked
from decklog.domain.schema import plain
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.domain.words import find_name
from decklog.importers.files import reading
from decklog.remote.connection import Connection, Upload
from decklog.remote.mirror import Mirror, ServerBackend
from decklog.remote.wire import LARGEST_IMPORT, NewCampaignRequest, Summary
from decklog.service.seat_tokens import SPECTATOR
from decklog.session.exports import cut_to_sound_part, spooled
from decklog.session.session import Session, Stored


class ServerRepository:
    """A server, reached with a token that decides which campaigns are seen, and from which seat."""

    def __init__(self, url: str, token: str | None, systems: Systems) -> None:
        self._http, self._systems = Connection(url, token), systems
        self._mirrors: dict[str, Mirror] = {}
        self.target = self._http.url

    def campaigns(self) -> list[Stored]:
        return [
            Stored(
                c.name, c.system, c.title, c.head, c.to_move, (), c.to_consent, c.finished, c.played
            )._replace(date=c.date, archived=c.archived)
            for c in self._summaries()
        ]

    def names(self) -> list[str]:
        return [summary.name for summary in self._summaries()]

    def open(self, name: str, side: str | None = None) -> Session:
        summaries = {summary.name: summary for summary in self._summaries()}
        return self._session(summaries[find_name(name, summaries, "campaign")], side)

    def rename(self, name: str, new: str) -> None:
        raise Refused("A campaign is renamed on the server's own machine, with its own --store.")

    def archive(self, name: str, archived: bool = True) -> None:
        raise Refused("A campaign is archived on the server's own machine, with its own --store.")

    def begin(
        self, system: AnySystem, scenario: Scenario, name: str, dice: CampaignDice, seed: str | None
    ) -> Session:
        request = NewCampaignRequest(name, system.name, plain(scenario), dice, seed)
        return self._session(self._http.send("POST", "/campaigns", Summary, request), None)

    def import_log(
        self, path: Path, name: str | None, salvage: bool, progress: Progress | None
    ) -> Session:
        with reading(path):
            _check_size(path, path.stat().st_size)
        with spooled(path, progress) as spool:
            if salvage:
                cut_to_sound_part(spool, path, self._systems, progress)
            size = sum(map(len, _lines(spool)))  # A bad line is met here, before any is sent.
            _check_size(path, size)
            upload = Upload(lambda: _lines(tracked(spool, "Sending", spool.count, progress)), size)
            summary = self._http.send("POST", "/imports", Summary, upload, name=name)
        return self._session(summary, None)

    def environment(self) -> dict[str, str]:
        return {"DECKLOG_STORE": self._http.url, "DECKLOG_TOKEN": self._http.token}

    def close(self) -> None:
        self._http.close()
        while self._mirrors:
            self._mirrors.popitem()[1].database.close()

    def _summaries(self) -> list[Summary]:
        return self._http.send("GET", "/campaigns", list[Summary])

    def _session(self, summary: Summary, side: str | None) -> Session:
        if summary.key not in self._mirrors:
            self._mirrors[summary.key] = Mirror(self._http, summary, self._systems)
        mirror = self._mirrors[summary.key]
        mirror.refresh()
        mirror.summary, mirror.listing = summary, mirror.listing.but(name=summary.name)
        own = None if summary.seat in (SPECTATOR, PLAYER) else summary.seat
        session = Session(ServerBackend(mirror), side or own)
        if session.side != own and own != UMPIRE:
            raise Refused(f"Your token is for {summary.seat}, and not for {session.side}.")
        return session


def _lines(entries: Iterable[Entry]) -> Iterator[bytes]:
    return (entry.line() + b"\n" for entry in entries)


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST_IMPORT:
        raise BadInput(
            f"{path} is over {LARGEST_IMPORT // 1_000_000:,} MB, the most that a server takes. "
            "Import it on the server's own machine, with its own --store."
        )
