"""Recovers what it can from a damaged store into a new one, and says what was lost."""

import re
from collections import defaultdict
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput, DecklogError, Refused, StoreError
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.progress import Progress
from decklog.domain.system import Systems
from decklog.domain.words import counted, twin_of
from decklog.importers.exports import ExportCopy
from decklog.projections.logbook import Logbook
from decklog.service import seat_tokens
from decklog.service.backups import renew_dice, staging_path
from decklog.service.host import LONGEST_NAME, checked_name
from decklog.service.keepers import HostKeeper
from decklog.session.exports import audit_spool, cut_until_sound
from decklog.store.application import CATALOGUE, Database, key_file_of
from decklog.store.keys import KeyFile, KeyInMemory
from decklog.store.rows import CampaignListing, CommandResult, SeatToken, StreamRow
from decklog.store.salvage import DamagedStore, open_damaged

UNSEEN = (
    "Whatever left no trace in the file, such as a lost -wal file, cannot be reported. Only a "
    "receipt can show that no later play is missing. Check each token with: decklog seats NAME"
)
_ID = re.compile(r"[0-9a-f-]{36}")


class Recovered(NamedTuple):
    """A campaign with its first `kept` entries, of at least `had`, or exactly so if `certain`."""

    name: str
    kept: int
    had: int
    certain: bool


class Salvaged(NamedTuple):
    recovered: list[Recovered]
    fresh_dice: list[str]
    losses: list[str]


def salvage(
    source: Path, target: Path | str, systems: Systems, progress: Progress | None
) -> Salvaged:
    """Builds a new store apart, and then copies it to the target in one transaction."""
    if isinstance(target, str) or target.exists():
        _check_unused(source, target)
    source_keys = KeyFile(key_file_of(source))
    keys = KeyInMemory(source_keys.path, source_keys.secret())
    with (
        open_damaged(source) as damaged,
        staging_path(target, "recovered") as path,
        closing(Database(path, keys=keys)) as draft,
    ):
        salvaged = _Recovery(damaged, draft, systems, progress).run()
        if not salvaged.recovered:
            raise StoreError(" ".join([f"No campaign in {source} can be read.", *salvaged.losses]))
        with closing(Database(target)) as database:
            keys.copy_to(database.keys)
            database.load(draft.rows())
    return salvaged


def _check_unused(source: Path, target: Path | str) -> None:
    own = (Path(f"{source.resolve()}{part}") for part in ("", "-wal", "-shm"))
    if isinstance(target, Path) and any(part.exists() and part.samefile(target) for part in own):
        raise Refused(f"{target} is the damaged store, which is left as it is. Name a new file.")
    with closing(Database(target)) as database:
        if database.streams():
            raise Refused(f"{database.where} is not empty. Name a new file or database.")


class _Recovery:
    def __init__(
        self, source: DamagedStore, draft: Database, systems: Systems, progress: Progress | None
    ) -> None:
        self._source, self._draft = source, draft
        self._systems, self._progress = systems, progress
        self._damaged = source.damaged_streams()
        self._keyed_commands: defaultdict[str, dict[str, CommandResult]] = defaultdict(dict)
        for row in source.rows("deed"):
            self._keyed_commands[row.originator_id.partition("/")[0]][row.originator_id] = row.value
        self._logs: dict[str, Logbook] = {}
        self._listed = {row.value.stream: row.value for row in source.rows("listing")}
        self._result = Salvaged([], [], [])
        self._say = self._result.losses.append

    def run(self) -> Salvaged:
        only_named = filter(_ID.fullmatch, self._damaged)
        for stream in dict.fromkeys([*self._listed, *self._source.logs(), *only_named]):
            with closing(ExportCopy(self._source.entries(stream))) as spool:
                self._recover_campaign(stream, spool)
        unlisted = sum(stream not in self._listed for stream in self._logs)
        if self._source.length(CATALOGUE) > len(self._source.rows("listing")) + unlisted:
            self._say("A campaign's latest name, or whether it is archived, may have been lost.")
        self._recover_tokens()
        for log in self._logs.values():
            self._recover_webhook(log)
            self._resume_play(log)
        if self._logs and not self._source.is_accounted_for:
            self._say(
                "Part of the store is gone without any record of what it held. Whole campaigns, "
                "tokens, webhooks or the keys of commands may have been lost with it."
            )
        return self._result

    def _recover_campaign(self, stream: str, spool: ExportCopy) -> None:
        listing = self._listed.get(stream)
        had, certain = self._source.length(stream), self._source.is_length_certain(stream)
        why = self._cut(stream, spool)
        if not spool.count:
            called = f'"{listing.name}"' if listing else f"A campaign with the id {stream}"
            self._say(f"{called} is lost altogether. {why}")
            return
        keyed = self._keyed_commands[stream].items()
        self._draft.save_all(StreamRow(stream, entry.n, entry) for entry in spool)
        self._draft.save_all(
            StreamRow(key, 1, each) for key, each in keyed if each.last <= spool.count
        )
        name = self._list(stream, listing, CampaignState.begin(next(iter(spool)), self._systems))
        self._result.recovered.append(Recovered(name, spool.count, had, certain))
        if had > spool.count:
            lost = counted(had - spool.count, "entry", "entries")
            amount = lost if certain else f"at least {lost}"
            self._say(f'"{name}" has lost {amount} after entry {spool.count:,}. {why}')
        elif not certain:
            self._say(f'"{name}" may have had more entries after entry {spool.count:,}.')
        if keys := sum(each.startswith(f"{stream}/key/") for each in self._damaged):
            self._say(
                f'"{name}" has lost the --key of {counted(keys, "command")}. '
                "Look at the log before you send a command again, or receive a file again."
            )

    def _cut(self, stream: str, spool: ExportCopy) -> str:
        """Leaves the longest start that passes its audit, and says why the rest is gone."""
        why, read = f"Entry {spool.count + 1:,} cannot be read.", spool.count
        while spool.count:
            findings = audit_spool(spool, self._systems, self._progress)
            if findings.problems and read == spool.count == self._source.length(stream):
                why = (
                    f"Entry {findings.problems[0].n:,} fails the audit: {findings.problems[0].why}"
                )
            if not cut_until_sound(spool, findings, self._systems, self._progress):
                spool.cut(0)
            # A command with a key is kept whole or not at all, so that it can be sent again.
            torn = [
                d.first
                for d in self._keyed_commands[stream].values()
                if d.first <= spool.count < d.last
            ]
            if not torn or min(torn) < 3:
                break
            spool.cut(min(torn) - 1)
        return why

    def _list(self, stream: str, old: CampaignListing | None, campaign: CampaignState) -> str:
        """Puts a campaign in the catalogue, under its title if its name has been lost."""
        listing = CampaignListing(
            self._free_name(old, campaign.title), campaign.game.system.name, campaign.title, stream
        )
        log = Logbook(self._draft, listing, self._systems)
        listing = log.listing = listing.but(
            keyed=old.keyed if old else HostKeeper(log).keeps_dice(),
            archived=bool(old and old.archived),
        )
        self._draft.append(CATALOGUE, listing)
        self._logs[stream] = log
        if old is None or old.name != listing.name:
            self._say(f'The name of one campaign is lost, so it is now called "{listing.name}".')
        return listing.name

    def _free_name(self, old: CampaignListing | None, title: str) -> str:
        taken = [log.listing.name for log in self._logs.values()]
        with suppress(BadInput):
            if old and not twin_of(old.name, taken):
                return checked_name(old.name)
        taken += [listing.name for listing in self._listed.values()]
        stem = " ".join(title.split())[: LONGEST_NAME - 10]
        names = (stem if n == 1 else f"{stem} {n}" for n in count(1))
        return next(name for name in names if name and not twin_of(name, taken))

    def _recover_tokens(self) -> None:
        """A token stays good only if it can be shown that it was never revoked."""
        copies: defaultdict[str, list[SeatToken]] = defaultdict(list)
        for row in self._source.rows("pass"):
            copies[seat_tokens.stream_of(row.value.digest)].append(row.value)
        for stream, found in copies.items():
            seats = [p for p in found if p.campaign in (seat_tokens.EVERY_CAMPAIGN, *self._logs)]
            if not seats:
                continue
            seat, length = seats[0], self._source.length(stream)
            was_revoked = length > 1 or any(each.revoked for each in found)
            is_good = (
                length == 1 and len(set(found)) == 1 and self._source.is_length_certain(stream)
            )
            seat_tokens.record(self._draft, seat.but(revoked=was_revoked or not is_good))
            if not (was_revoked or is_good):
                log = self._logs.get(seat.campaign)
                what = f'for "{log.listing.name}"' if log else "as an organiser"
                self._say(
                    f"{seat.player}'s token {what} ({seat.id}) is now revoked, since the damage "
                    "may hide that it was. If it was not, make a new one."
                )
        prefix = seat_tokens.stream_of("")
        if lost := sum(each.startswith(prefix) and each not in copies for each in self._damaged):
            self._say(
                f"Lost: {counted(lost, 'token')}, whose holders must be invited again. If one was "
                "for a solo campaign, start its dice afresh with: decklog take-over NAME"
            )

    def _recover_webhook(self, log: Logbook) -> None:
        """An earlier address is never used, as it may have been changed for a good reason."""
        if webhook := self._source.last(log.webhook):
            self._draft.append(log.webhook, webhook)
        elif self._source.length(log.webhook):
            self._say(
                f'The webhook of "{log.listing.name}" is now off, since its latest setting may be '
                "lost. So are its other notifications. Set them again with decklog notify."
            )

    def _resume_play(self, log: Logbook) -> None:
        name = log.listing.name
        was_ours = log.listing.keyed or log.listing.stream not in self._listed
        now = log.view(UMPIRE)
        if now.sealed_lanes:
            return
        if now.awaited and not now.waiting and {*now.awaited} <= {*now.game.automatic_seats()}:
            self._say(
                f'"{name}" stops before the automaton\'s reply. To have that made again, run: '
                f'decklog play "{name}" --side {now.awaited[0]}'
            )
        if now.seed is not None:
            return
        if HostKeeper(log).keeps_dice():
            try:
                if renew_dice(log):
                    self._result.fresh_dice.append(name)
            except DecklogError as fault:
                self._say(f'The dice of "{name}" could not be started afresh: {fault}')
        elif was_ours:
            self._say(
                f'The key to the dice of "{name}" is not in {self._draft.keys.path}. '
                f'To play on, with fresh dice, run: decklog take-over "{name}"'
            )
