"""The handle on a server's campaigns."""

from pathlib import Path

from decklog.api.auditing import spooled
from decklog.api.campaign import Campaign
from decklog.api.salvaging import cut_to_sound_part
from decklog.api.store import Store, Stored
from decklog.arguments import check_methods
from decklog.domain.errors import Refused
from decklog.domain.log.events import CampaignDice
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.progress import Progress
from decklog.domain.schema import plain
from decklog.domain.system import AnySystem, Scenario, Systems
from decklog.domain.words import find_name
from decklog.remote.connection import Connection
from decklog.remote.mirror import Mirror, ServerBackend
from decklog.remote.wire import NewCampaignRequest, Summary
from decklog.service.backups import Restored
from decklog.service.seat_tokens import SPECTATOR
from decklog.store.application import Database
from decklog.store.files import expanded

_NOT_FROM_AFAR = "That is done on the server's own machine, with its own --store."


class Served(Store):
    """The token decides which campaigns there are, and from which seat."""

    def __init__(self, url: str, token: str | None, systems: Systems) -> None:
        self._http = Connection(url, token)
        super().__init__(self._http.url, systems)
        self._mirrors: dict[str, Mirror] = {}

    def _environment(self) -> dict[str, str]:
        return {"DECKLOG_STORE": self._http.url, "DECKLOG_TOKEN": self._http.token}

    def open(self, name: str, side: str | None = None) -> Campaign:
        summaries = {summary.name: summary for summary in self._summaries()}
        return self._campaign(summaries[find_name(name, summaries, "campaign")], side)

    def campaigns(self) -> list[Stored]:
        return [
            Stored(
                c.name, c.system, c.title, c.head, c.to_move, (), c.to_consent, c.finished, c.played
            )
            for c in self._summaries()
        ]

    def import_log(
        self,
        path: str | Path,
        name: str | None = None,
        *,
        salvage: bool = False,
        progress: Progress | None = None,
    ) -> Campaign:
        path = expanded(path)
        with spooled(path, progress) as spool:
            if salvage:
                cut_to_sound_part(spool, path, self._systems, progress)
            lines = b"".join(entry.line() + b"\n" for entry in spool)
        return self._campaign(self._http.send("POST", "/imports", Summary, lines, name=name), None)

    def close(self) -> None:
        self._http.close()
        while self._mirrors:
            self._mirrors.popitem()[1].database.close()

    def _database(self) -> Database:
        raise Refused(_NOT_FROM_AFAR)

    def restore(self, path: str | Path) -> Restored:
        raise Refused(_NOT_FROM_AFAR)

    def _begin(
        self, system: AnySystem, scenario: Scenario, name: str, dice: CampaignDice, seed: str | None
    ) -> Campaign:
        founding = NewCampaignRequest(name, system.name, plain(scenario), dice, seed)
        return self._campaign(self._http.send("POST", "/campaigns", Summary, founding), None)

    def _summaries(self) -> list[Summary]:
        return self._http.get("/campaigns", list[Summary])

    def _campaign(self, summary: Summary, side: str | None) -> Campaign:
        if summary.key not in self._mirrors:
            self._mirrors[summary.key] = Mirror(self._http, summary, self._systems)
        mirror = self._mirrors[summary.key]
        mirror.refresh()
        own = None if summary.seat in (SPECTATOR, PLAYER) else summary.seat
        campaign = Campaign(mirror, side or own, ServerBackend(mirror))
        if campaign.side != own and own != UMPIRE:
            raise Refused(f"Your token is for {summary.seat}, and not for {campaign.side}.")
        return campaign


check_methods(Served)
