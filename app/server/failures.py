"""What a caller is told when a request fails."""

import logging
import traceback
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException

from decklog.domain.errors import (
    BadEntry,
    BadInput,
    DecklogError,
    NotFound,
    OutOfDate,
    Refused,
    StoreError,
)
from decklog.remote.wire import Failure
from decklog.server import routes
from decklog.server.middleware import STORE_IS_DOWN
from decklog.server.service import Forbidden

_LOG = logging.getLogger("decklog")
_STATUSES: tuple[tuple[type[DecklogError], type[DecklogError], int], ...] = (
    (Forbidden, Refused, 403),
    (OutOfDate, OutOfDate, 409),
    (Refused, Refused, 422),
    (NotFound, NotFound, 404),
    (BadInput, BadInput, 400),
)
"""What is raised, what the caller is told that it was, and the status."""


def as_response(request: Request[Any, Any, Any], fault: Exception) -> Response[Failure]:
    """A fault of the store or the server may name a path or a secret, so the caller is not told."""
    if isinstance(fault, StoreError | BadEntry):
        _LOG.error("%s", fault)
        return Response(Failure("StoreError", STORE_IS_DOWN), status_code=503)
    for raised, told, status in _STATUSES:
        if isinstance(fault, raised):
            return Response(Failure(told.__name__, str(fault)), status_code=status)
    if isinstance(fault, HTTPException) and fault.status_code < 500:
        return Response(Failure("BadInput", _explained(fault)), status_code=fault.status_code)
    where = "".join(traceback.format_tb(fault.__traceback__))
    _LOG.error("A %s was raised:\n%s", type(fault).__name__, where)
    return Response(
        Failure("StoreError", "The server has a fault. Its host can see where."), status_code=500
    )


def _explained(fault: HTTPException) -> str:
    if fault.status_code == 413:
        limits = routes.LARGEST_BODY, routes.LARGEST_NOTE, routes.LARGEST_UPLOAD
        why = "A request may have {:,} bytes, one to /journal {:,}, and an organiser's upload {:,}."
        return why.format(*limits)
    details = fault.extra if isinstance(fault.extra, list) else []
    return (
        "; ".join(f"{each.get('key')}: {each.get('message')}" for each in details) or fault.detail
    )
