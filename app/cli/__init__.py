"""The `decklog` command. It exits with 0 when done, 1 if a check failed, and 2 on a refusal."""

import atexit
import gc

BETWEEN_COLLECTIONS = 200_000


def main(arguments: list[str] | None = None) -> None:
    """Runs one command. With no `arguments` it takes the process's, and tunes the process."""
    if arguments is None:
        # A short command would spend a quarter of its time in looking for garbage among the
        # modules, as they are loaded and again at the exit.
        gc.set_threshold(BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    from decklog.cli.program import run

    run(arguments)
