"""HTTP to one server, with one token."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit
from warnings import warn

import httpx
import msgspec

from decklog.domain import errors
from decklog.domain.errors import Advice, BadInput, StoreError, Unreachable
from decklog.remote.wire import API, Failure
from decklog.retries import attempts

T = TypeVar("T")

PATIENCE = 10
"""The seconds for which a request is sent again, once the server has been heard from."""
STORE_PATIENCE = 3
"""The limit is shorter if the server's store is down, since the server has waited already."""
_ERRORS = {e.__name__: e for e in (errors.Refused, errors.OutOfDate, BadInput, errors.NotFound)}
_TEMPORARY = (429, 502, 503, 504)
_DOUBT = " It may have been done all the same: look before you send it again."
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CONNECTING, _SILENCE = 10, 120
_SLOWEST_AUDIT = 200_000
"""In bytes a second. A server says nothing while it audits an upload, and is allowed this long."""
_CHUNK = 2**18


class Upload(NamedTuple):
    """A body of `size` bytes that is too large to hold. Its `lines` are read for each attempt."""

    lines: Callable[[], Iterable[bytes]]
    size: int

    def chunks(self) -> Iterator[bytes]:
        chunk = bytearray()
        for line in self.lines():
            chunk += line
            if len(chunk) >= _CHUNK:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)


class Connection:
    def __init__(self, url: str, token: str | None) -> None:
        self.url, self.token = url.rstrip("/"), (token or "").strip()
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise BadInput(
                "A server needs the token from your invitation: --token or DECKLOG_TOKEN."
            )
        try:
            local = urlsplit(url).hostname in _LOOPBACK
            self._client = httpx.Client(
                base_url=self.url + API,
                headers={"Authorization": f"Bearer {self.token}"},
                timeout=httpx.Timeout(_SILENCE, connect=_CONNECTING),
                trust_env=not local,
                verify=url.lower().startswith("https"),
            )
        except (ValueError, httpx.InvalidURL):
            raise BadInput(f"{url} is not the address of a server.") from None
        if not local and url.lower().startswith("http:"):
            advice = f"{self.url} is not https, so your token can be read on its way."
            warn(Advice(advice), stacklevel=1)
        self._heard = False

    def send(self, method: str, path: str, kind: type[T], body: object = None, **query: Any) -> T:
        """Makes a request. It is repeated only if that is safe: a GET, or a body with a `key`."""
        writes = method != "GET"
        repeatable = not writes or bool(getattr(body, "key", None))
        query = {name: value for name, value in query.items() if value is not None}
        outcome: httpx.Response | httpx.HTTPError
        began = time.monotonic()
        for _ in attempts(PATIENCE, pause=0.25):
            try:
                outcome = self._request(method, path, body, query)
            except httpx.HTTPError as fault:
                outcome, again = fault, repeatable and self._heard
            else:
                self._heard, status = True, outcome.status_code
                again = status == 429 or (repeatable and status in _TEMPORARY)
                if status == 503 and time.monotonic() - began >= STORE_PATIENCE:
                    break
            if not again:
                break
        return self._read(outcome, kind, _DOUBT if writes else "")

    def wait(self, path: str, after: int, seconds: float) -> None:
        """Waits until the live stream brings an entry, or until the time is up."""
        deadline = time.monotonic() + seconds
        try:
            with self._client.stream("GET", path, params={"after": after}, timeout=seconds) as live:
                for line in live.iter_lines() if live.is_success else ():
                    if line.startswith("id:") or time.monotonic() > deadline:
                        return
        except httpx.TimeoutException:
            return
        except httpx.HTTPError:
            pass
        time.sleep(min(max(deadline - time.monotonic(), 0), 1))

    def close(self) -> None:
        self._client.close()

    def _request(
        self, method: str, path: str, body: object, query: dict[str, Any]
    ) -> httpx.Response:
        """Copies the answer, as httpx's own is in a cycle and would keep its contents in memory."""
        with self._client.stream(method, path, params=query, **_sending(body)) as answer:
            return httpx.Response(answer.status_code, content=b"".join(answer.iter_bytes()))

    def _read(self, outcome: httpx.Response | httpx.HTTPError, kind: type[T], doubt: str) -> T:
        """Returns the answer, or raises its error, with `doubt` added if it may have been done."""
        if isinstance(outcome, httpx.HTTPError):
            why = str(outcome) or "no answer"
            raise Unreachable(f"The server at {self.url} cannot be reached: {why}.{doubt}")
        fallback = Unreachable if outcome.status_code in _TEMPORARY else StoreError
        try:
            if outcome.is_success:
                return msgspec.json.decode(outcome.content, type=kind)
            failure = msgspec.json.decode(outcome.content, type=Failure)
        except msgspec.DecodeError:
            why = f"did not answer as a Decklog server does (status {outcome.status_code})"
            raise fallback(f"{self.url} {why}.") from None
        message = failure.message + doubt if outcome.status_code == 503 else failure.message
        raise _ERRORS.get(failure.error, fallback)(message)


def _sending(body: object) -> dict[str, Any]:
    """Returns the arguments with which httpx sends a body."""
    headers = {"Content-Type": "application/json"}
    if isinstance(body, Upload):
        auditing = body.size / _SLOWEST_AUDIT
        timeout = httpx.Timeout(_SILENCE, connect=_CONNECTING, read=_SILENCE + auditing)
        headers["Content-Length"] = str(body.size)
        return {"content": body.chunks(), "headers": headers, "timeout": timeout}
    try:
        return {"content": None if body is None else msgspec.json.encode(body), "headers": headers}
    except (TypeError, UnicodeEncodeError, OverflowError):
        raise BadInput("This holds something that is not plain text or a number.") from None
