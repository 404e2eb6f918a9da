"""The messages that wait for one destination, and the threads that send them.

A message is stored in the same transaction as its entries, so it cannot be lost. Whoever is to send
it first appends a claim to another stream, and the store lets only one process do that. If the
process dies, its claim runs out and the message is sent again.
"""

import atexit
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from decklog.domain.errors import DecklogError
from decklog.domain.log.lanes import PLAYER
from decklog.projections.logbook import Logbook
from decklog.service import senders
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.rows import Delivery, Destination, Message, StreamRow, Webhook

WEBHOOK = "webhook"
"""The id of the destination that `decklog webhook` sets."""
GRACE = 10.0
"""The seconds after which a witness that has not answered is taken to be away."""
CLAIM = 60.0
"""The seconds for which a message is left to the process that has begun to send it."""
LINGER = 15.0
"""The most seconds for which a program that is ending waits to send."""
FIRST_RETRY, LONGEST_RETRY, GIVE_UP = 5.0, 3_600.0, 7 * 86_400.0
_POLL = 0.5
_ROOM = 4
"""One command has fewer messages than this, so each can be numbered by its entry."""

_LOG = logging.getLogger("decklog")


def destinations_of(log: Logbook) -> list[Destination]:
    row = log.database.last(log.webhook)
    setting: Webhook = row.value if row else Webhook("")
    return [*([Destination(WEBHOOK, setting.url)] if setting.url else []), *setting.others]


class Outbox:
    def __init__(self, log: Logbook, destination: str) -> None:
        self.log, self.destination, self._database = log, destination, log.database
        self.stream = f"{log.listing.stream}/outbox/{destination}"
        self._deliveries = f"{log.listing.stream}/sent/{destination}"

    def rows(self, n: int, messages: Iterator[Message]) -> Iterator[StreamRow[object]]:
        """Yields the rows to store with a command whose last entry is `n`."""
        for number, message in enumerate(messages, n * _ROOM):
            yield StreamRow(self.stream, number, message.but(time=time.time()))

    def standing(self) -> tuple[int, Delivery]:
        row = self._database.last(self._deliveries)
        return (row.originator_version, row.value) if row else (0, Delivery())

    def unsent(self) -> Iterator[StreamRow[Message]]:
        return self._database.read(self.stream, self.standing()[1].through)

    def clear(self) -> None:
        self._database.append(self._deliveries, Delivery(self._database.length(self.stream)))

    def send_next(self) -> tuple[float, bool] | None:
        """Sends the oldest message if it is due, or returns None if there is none.

        Otherwise it returns the seconds until it should be called again, and whether a program
        that is ending should wait for that.
        """
        version, delivery = self.standing()
        row = next(self._database.read(self.stream, delivery.through), None)
        found = [each for each in destinations_of(self.log) if each.id == self.destination]
        if not (row and found):
            return None
        message: Message = row.value
        done, now = Delivery(row.originator_version), time.time()
        if now < delivery.not_before:
            return delivery.not_before - now, delivery.asked_to_wait
        with suppress(Conflict):
            if message.request and not self._awaits_witness(message.request):
                self._record(version + 1, done)
            elif message.request and now < message.time + GRACE:
                return min(_POLL, message.time + GRACE - now), True
            else:
                self._record(version + 1, delivery.but(not_before=now + CLAIM, asked_to_wait=False))
                failure = send(found[0], message.text)
                after = self._after(failure, message, delivery, done) if failure else done
                self._record(version + 2, after)
        return 0, True

    def _after(
        self, failure: senders.Failure, message: Message, before: Delivery, done: Delivery
    ) -> Delivery:
        is_final = failure.final or time.time() > message.time + GIVE_UP
        outcome = "was given up" if is_final else "will be sent again"
        name = self.log.listing.name
        _LOG.warning('A notification for "%s" %s, as %s.', name, outcome, failure.reason)
        if is_final:
            return done.but(fault=failure.reason)
        wait = failure.wait or min(FIRST_RETRY * 2 ** min(before.failures, 20), LONGEST_RETRY)
        was_asked = failure.wait is not None
        later = time.time() + wait
        return Delivery(before.through, later, was_asked, before.failures + 1, failure.reason)

    def _awaits_witness(self, request: int) -> bool:
        waiting = self.log.view(PLAYER).waiting
        return waiting is not None and waiting.request == request

    def _record(self, version: int, delivery: Delivery) -> None:
        self._database.save(StreamRow(self._deliveries, version, delivery))


def send(destination: Destination, text: str) -> senders.Failure | None:
    return senders.send(destination.url, text, verbatim=destination.id == WEBHOOK)


class Courier:
    """Sends a store's messages in the background, with a thread for each outbox that has any."""

    _every: dict[Database, "Courier"] = {}
    _lock = threading.Condition()

    def __init__(self, database: Database) -> None:
        self._database = database
        self._threads: dict[str, threading.Thread] = {}
        self._woken: set[str] = set()
        self._ends_at: float | None = None

    @classmethod
    def wake(cls, log: Logbook, destination: str) -> None:
        """Sends whatever waits for a destination, without keeping the caller waiting."""
        outbox = Outbox(log.fresh(), destination)
        with cls._lock:
            if log.database not in cls._every:
                # Apprise imports this, which Python forbids once a program has begun to end.
                import concurrent.futures.thread  # noqa: F401

                new = cls._every[log.database] = cls(log.database)
                log.database.before_closing.append(new.finish)
                atexit.register(new.finish)
            cls._every[log.database]._start(outbox)

    def finish(self) -> None:
        """Waits a little for what can be sent soon. The rest stays in the store."""
        with self._lock:
            if self._every.get(self._database) is not self:
                return
            del self._every[self._database]
            self._ends_at = time.monotonic() + LINGER
            self._lock.notify_all()
            self._lock.wait_for(lambda: not self._threads, LINGER)
        atexit.unregister(self.finish)

    def _start(self, outbox: Outbox) -> None:
        self._woken.add(outbox.stream)
        self._lock.notify_all()
        if outbox.stream not in self._threads:
            thread = threading.Thread(target=self._run, args=(outbox,), daemon=True)
            self._threads[outbox.stream] = thread
            thread.start()

    def _run(self, outbox: Outbox) -> None:
        try:
            while self._goes_on(outbox.stream, outbox.send_next()):
                pass
        except DecklogError as fault:
            _LOG.error("Notifications will be sent later. %s", fault)
        finally:
            with self._lock:
                if self._threads.get(outbox.stream) is threading.current_thread():
                    del self._threads[outbox.stream]
                self._lock.notify_all()

    def _goes_on(self, stream: str, next_try: tuple[float, bool] | None) -> bool:
        """Waits until the next try is due. If there is to be none, it gives up the outbox."""
        with self._lock:
            left = None if self._ends_at is None else self._ends_at - time.monotonic()
            if stream in self._woken and (left is None or left > 0):
                self._woken.discard(stream)
                return True
            if next_try is None or (left is not None and not (next_try[1] and next_try[0] < left)):
                del self._threads[stream]
                return False
            self._lock.wait(next_try[0])
            return True
