"""Notices a server's address that has been typed without its https://, and so reads as a file."""

import os
import re

from decklog.domain.errors import BadInput

_PLAIN_ADDRESS = re.compile(
    r"https?[:/].*|(localhost|[\d.]+\.\d+\.\d+|\[[\da-f:]+\]|[\w.-]{2,}:\d+"
    r"|\w[\w.-]*\.(com|org|net|edu|info|club|example|local|(?!db)[a-z]{2}))(:\d+)?(/.*)?",
    re.IGNORECASE,
)
_POSSIBLE_ADDRESS = re.compile(r"\w[\w.-]*\.[a-z]+(/.*)?", re.IGNORECASE)
_STORE_FILE = re.compile(r".*\.(db3?|sqlite3?|decklog|store|old|bak)", re.IGNORECASE)


def check_not_an_address(target: str, token: str | None) -> None:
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
