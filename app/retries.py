"""The one way in which anything is tried again: for a limited time, with pauses between."""

import random
import time
from collections.abc import Iterator


def attempts(seconds: float, pause: float = 0.01) -> Iterator[None]:
    """Yields at once, and again after each pause until the time is up.

    The caller leaves the loop when it succeeds. Pauses vary, so that rivals fall out of step.
    """
    deadline = time.monotonic() + seconds
    yield
    while time.monotonic() < deadline:
        time.sleep(pause * random.uniform(0.5, 1.5))
        yield
