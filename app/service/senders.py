"""Sends one message to one address: a chat's webhook, an ntfy topic, or e-mail.

Apprise sends the e-mail. It is not used for the others, since it does not pass on a 429's
`Retry-After`, and turns any `@everyone` in a Discord message into a mention.
"""

import math
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from decklog.domain.errors import BadInput
from decklog.domain.words import shortened

_TIMEOUT = 10
_LONGEST_TEXT = 900
"""In characters, so that a message fits in Discord's 2,000 and ntfy's 4,096 bytes."""
_LONGEST_WAIT = 86_400
_NTFY = "ntfy.sh"
_KINDS = {
    **dict.fromkeys(("http", "https"), "chat"),
    **dict.fromkeys(("ntfy", "ntfys"), "ntfy"),
    **dict.fromkeys(("mailto", "mailtos"), "e-mail"),
}


class Failure(NamedTuple):
    """Why a message did not go, in words that hold nothing of the address.

    `wait` is the seconds that the other end asked for. One that is `final` is not worth a retry.
    """

    reason: str
    wait: float | None = None
    final: bool = False


def kind_of(url: str) -> str:
    """Returns `chat`, `ntfy` or `e-mail`, or a blank for any other address."""
    if url.lower().startswith(f"https://{_NTFY}/"):
        return "ntfy"
    return _KINDS.get(url.partition("://")[0].lower(), "")


def check(url: str) -> None:
    """Refuses an address that cannot be sent to, without repeating it."""
    kind = kind_of(url)
    if not (kind and re.fullmatch(r"[!-~]{1,2000}", url) and _host(url)):
        raise BadInput(
            "That is not an address for notifications. Give a chat's webhook, which starts with "
            "https://, or ntfys://HOST/TOPIC, or for e-mail mailtos://USER:PASSWORD@HOST?to=ADDRESS."
        )
    if kind == "ntfy" and not re.fullmatch(r"(/[\w-]+)+", urlsplit(_ntfy_url(url)).path):
        raise BadInput("An ntfy address ends with its topic, as in ntfys://ntfy.sh/our-club.")
    if kind == "e-mail" and not _mailer(url):
        raise BadInput(
            "That e-mail address cannot be used. It names the account that sends, and then the "
            "player, as in mailtos://USER:PASSWORD@example.org?to=ann@example.org."
        )


def masked(url: str) -> str:
    """Returns enough of an address to know it by, and none of its path, topic or password."""
    if kind_of(url) == "e-mail":
        with suppress(ValueError):
            return ", ".join(parse_qs(urlsplit(url).query).get("to", ())) or _host(url)
    host = _host(_ntfy_url(url) if kind_of(url) == "ntfy" else url)
    # Some services put the secret in the first part of a long host name.
    return re.sub(r"^[^.]{16,}\.", "….", host) + "/…"


def send(url: str, text: str, *, verbatim: bool = False) -> Failure | None:
    """Sends a message that can ping no one. With `verbatim`, Discord's copy is left as it is."""
    text = shortened(text, _LONGEST_TEXT) if len(text) > _LONGEST_TEXT else text
    kind = "chat" if verbatim else kind_of(url)
    if kind == "e-mail":
        mailer = _mailer(url)
        is_sent = mailer and mailer.notify(text, shortened(" ".join(text.split()), 120))
        return None if is_sent else Failure("the mail server did not take it")
    if kind == "ntfy":
        return _post(_ntfy_url(url), content=text.encode(), headers={"Title": "Decklog"})
    quiet = text.replace("@", "@\u200b")
    message: dict[str, object] = {
        "content": text if verbatim else quiet.replace("<", "<\u200b"),  # For Discord.
        "text": quiet.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),  # For Slack.
        "allowed_mentions": {"parse": []},
    }
    return _post(url, json=message)


def _post(url: str, **body: Any) -> Failure | None:
    import httpx  # It is slow to load.

    try:
        with httpx.stream("POST", url, timeout=_TIMEOUT, **body) as answer:
            status, wait = answer.status_code, _seconds(answer.headers.get("Retry-After", ""))
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as fault:
        return Failure(f"it could not be reached ({type(fault).__name__})")
    if status < 300:
        return None
    is_final = status < 500 and status not in (408, 429)
    return Failure(f"it answered with status {status}", wait, is_final)


def _seconds(retry_after: str) -> float | None:
    """Reads a `Retry-After`, which is a number of seconds or a date."""
    from email.utils import parsedate_to_datetime

    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return None if math.isnan(seconds) else min(max(seconds, 0.1), _LONGEST_WAIT)


def _ntfy_url(url: str) -> str:
    scheme, _, rest = url.rstrip("/").partition("://")
    if re.fullmatch(r"[\w-]+", rest):
        return f"https://{_NTFY}/{rest}"
    return f"{'http' if scheme.lower() == 'ntfy' else 'https'}://{rest}"


def _mailer(url: str) -> Any:
    from apprise import Apprise, NotifyFormat  # It is slow to load.

    if mailer := Apprise.instantiate(url):
        mailer.notify_format = NotifyFormat.TEXT
    return mailer if mailer and getattr(mailer, "targets", None) else None


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        return (parts.hostname or "") if parts.port != 0 else ""
    except ValueError:
        return ""
