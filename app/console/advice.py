"""Collects the `Advice` that a request gives rise to, though other threads are at work too."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from decklog.domain.errors import Advice

_heard: ContextVar[list[str] | None] = ContextVar("advice", default=None)
_lock, _catching, _listeners = threading.Lock(), ExitStack(), list[object]()


@contextmanager
def collected_advice(advice: list[str]) -> Iterator[None]:
    """Python has one set of warning filters for all threads, so listeners share one change."""
    with _lock:
        if not _listeners:
            _start_catching()
        _listeners.append(advice)
    before = _heard.set(advice)
    try:
        yield
    finally:
        _heard.reset(before)
        with _lock:
            _listeners.pop()
            if not _listeners:
                _catching.close()


def _start_catching() -> None:
    _catching.enter_context(warnings.catch_warnings())
    usual = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, Advice) and (advice := _heard.get()) is not None:
            advice.append(str(message))
        else:
            usual(message, *details, **more)

    warnings.simplefilter("always", Advice)
    warnings.showwarning = show
