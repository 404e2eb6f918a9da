"""HTTP to one server, with one token."""

import time
from typing import Any, TypeVar
from urllib.parse import urlsplit
from warnings import warn

import httpx
import msgspec

from decklog.domain import errors
from decklog.domain.errors import Advice, BadInput, DecklogError, StoreError, Unreachable
from decklog.remote.wire import API, Failure

T = TypeVar("T")

PATIENCE = 10
"""The seconds for which a request is sent again, once the server has been heard from."""
STORE_PATIENCE = 3
"""The same for a server whose store is down, and which has waited for it already."""
_ERRORS = {e.__name__: e for e in (errors.Refused, errors.OutOfDate, BadInput, errors.NotFound)}
_PASSING = (429, 502, 503, 504)
_DOUBT = " It may have been done all the same: look before you send it again."
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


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
                timeout=httpx.Timeout(120, connect=10),
                trust_env=not local,
                verify=url.lower().startswith("https"),
            )
        except (ValueError, httpx.InvalidURL):
            raise BadInput(f"{url} is not the address of a server.") from None
        if not local and url.lower().startswith("http:"):
            warn(
                Advice(f"{self.url} is not https, so your token can be read on its way."),
                stacklevel=1,
            )
        self._heard = False

    def get(self, path: str, kind: type[T], **query: Any) -> T:
        return self.send("GET", path, kind, None, **query)

    def send(self, method: str, path: str, kind: type[T], body: object, **query: Any) -> T:
        """A body with a `key` may safely arrive twice, so only that and a GET are sent again."""
        again = method == "GET" or bool(getattr(body, "key", None))
        content, began = _encoded(body), time.monotonic()
        headers = {"Content-Type": "application/json"}
        query = {name: value for name, value in query.items() if value is not None}
        while True:
            patient = time.monotonic() < began + PATIENCE
            try:
                response = self._client.request(
                    method, path, content=content, params=query, headers=headers
                )
            except httpx.HTTPError as fault:
                if not (again and patient and self._heard):
                    raise self._unreachable(fault, sent=method != "GET") from None
            else:
                self._heard = True
                if response.status_code == 503:
                    patient = time.monotonic() < began + STORE_PATIENCE
                refused_unseen = response.status_code == 429
                if not (patient and response.status_code in _PASSING and (again or refused_unseen)):
                    return self._read(response, kind, sent=method != "GET")
            time.sleep(0.25)

    def wait(self, path: str, after: int, seconds: float) -> None:
        """Until the live stream has an entry, or for so long."""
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

    def _read(self, response: httpx.Response, kind: type[T], *, sent: bool) -> T:
        fallback = Unreachable if response.status_code in _PASSING else StoreError
        try:
            if response.is_success:
                return msgspec.json.decode(response.content, type=kind)
            failure = msgspec.json.decode(response.content, type=Failure)
        except msgspec.DecodeError:
            why = f"did not answer as a Decklog server does (status {response.status_code})"
            raise fallback(f"{self.url} {why}.") from None
        doubt = _DOUBT * (sent and response.status_code == 503)
        raise _ERRORS.get(failure.error, fallback)(failure.message + doubt)

    def _unreachable(self, fault: httpx.HTTPError, *, sent: bool) -> DecklogError:
        doubt = _DOUBT * sent
        return Unreachable(
            f"The server at {self.url} cannot be reached: {fault or 'no answer'}.{doubt}"
        )


def _encoded(body: object) -> bytes | None:
    try:
        return body if isinstance(body, bytes | None) else msgspec.json.encode(body)
    except (TypeError, UnicodeEncodeError, OverflowError):
        raise BadInput("This holds something that is not plain text or a number.") from None
