"""The first check: every entry is well formed, in its place, and linked to the one before."""

from datetime import datetime, timedelta

from decklog.audit.findings import Fault, Findings
from decklog.domain.errors import BadEntry
from decklog.domain.log import events
from decklog.domain.log.canonical import canonical_fields
from decklog.domain.log.entries import FIRST_LINK, FORMAT, SALT_BYTES, Entry, next_link, read_event
from decklog.domain.log.lanes import OPEN
from decklog.domain.log.shares import is_hex

_UTC = timedelta(0)


class ChainCheck:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.started: events.CampaignStarted | None = None
        self.n = 0
        self._link = FIRST_LINK
        self._first_sealed: dict[str, int] = {}

    def skip_to(self, entry: Entry) -> None:
        """Takes the log on trust as far as this entry."""
        self.n, self._link = entry.n, entry.link

    def check(self, entry: Entry) -> events.Event | None:
        """Gives the entry's event if it is one of the core's, for the check of the dice.

        A broken link is noted, and the next is checked from it. Anything that leaves the rest of
        the log without meaning raises `Fault`, or `BadEntry` if another entry is to blame.
        """
        if entry.n != self.n + 1:
            raise BadEntry(self.n + 1, f"It is missing: entry {entry.n} is in its place.")
        self._check_form(entry)
        event = None if entry.is_sealed else self._event(entry)
        self._check_place(entry, event)
        if next_link(self._link, entry.fingerprint(), entry.lane) != entry.link:
            why = "It does not match its link, so it has been changed since it was written."
            self._findings.fail(entry.n, why)
        self.n, self._link = entry.n, entry.link
        self._check_seals(entry, event)
        return event

    def _check_form(self, entry: Entry) -> None:
        if not is_hex(entry.link, 32):
            raise Fault("Its link is not 32 bytes of lower-case hexadecimal.")
        if entry.is_sealed:
            if entry.salt or not is_hex(entry.digest, 32):
                raise Fault("It has no event, and so must have a 32-byte digest and no salt.")
        elif entry.digest or not is_hex(entry.salt, SALT_BYTES):
            raise Fault(
                f"It has an event, and so must have a {SALT_BYTES}-byte salt and no digest."
            )

    def _event(self, entry: Entry) -> events.Event | None:
        fields = canonical_fields(bytes(entry.event))
        if fields is None:
            raise Fault("Its event is not stored in canonical form.")
        if not isinstance(fields.get("kind"), str):
            raise Fault("Its event has no kind.")
        if not _is_utc(fields.get("time")):
            raise Fault("Its event has no time in UTC.")
        return read_event(entry) if fields["kind"] in events.CORE_KINDS else None

    def _check_place(self, entry: Entry, event: events.Event | None) -> None:
        if (entry.n == 1) != isinstance(event, events.CampaignStarted):
            raise Fault("A log has one campaign.started, and it is entry 1.")
        if isinstance(event, events.CampaignStarted):
            if event.format != FORMAT:
                raise Fault(
                    f"The log is in format {event.format}, and this Decklog reads {FORMAT}."
                )
            if entry.lane != OPEN:
                raise Fault("The first entry must be in the open lane.")
            if event.seed is not None and not event.practice:
                raise Fault("The campaign has a seed, but is not marked as practice.")
            self.started = event
        assert self.started is not None
        if entry.lane not in self.started.lanes:
            raise Fault(f'Its lane, "{entry.lane[:40]}", is not one of the campaign\'s.')

    def _check_seals(self, entry: Entry, event: events.Event | None) -> None:
        if entry.is_sealed:
            self._findings.count["sealed"] += 1
            self._first_sealed.setdefault(entry.lane, entry.n)
            if entry.lane == OPEN:
                self._findings.fail(entry.n, "It is sealed, but everyone may read the open lane.")
        if isinstance(event, events.LanesOpened):
            if entry.lane != OPEN or event.through >= entry.n:
                self._findings.fail(entry.n, "Lanes are opened in the open, up to a past entry.")
            for lane in event.lanes:
                if (sealed := self._first_sealed.get(lane, entry.n)) <= event.through:
                    self._findings.fail(
                        sealed, f"It is sealed, but entry {entry.n} opened its lane."
                    )


def _is_utc(time: object) -> bool:
    try:
        return isinstance(time, str) and datetime.fromisoformat(time).utcoffset() == _UTC
    except ValueError:
        return False
