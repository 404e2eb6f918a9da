"""The `decklog` command. It exits with 0 when done, 1 if a check failed, and 2 on a refusal."""

import atexit
import gc

from decklog.cli.encodings import leave_an_ascii_locale

_BETWEEN_COLLECTIONS = 200_000


def main(arguments: list[str] | None = None) -> None:
    """With no `arguments` it takes the process's, and treats the process as its own."""
    if arguments is None:
        leave_an_ascii_locale()
        # A short command would spend a quarter of its time in looking for garbage among the
        # modules, as they are loaded and again at the exit.
        gc.set_threshold(_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    from decklog.cli.program import run

    run(arguments)
