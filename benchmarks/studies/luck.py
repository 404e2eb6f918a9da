"""How often the luck report accuses honest dice, and how often it catches a loaded die.

python -m benchmarks.studies.luck LOGS
"""

import sys

from joblib import Parallel, delayed

from decklog.projections.luck import Ledger
from tests.disputes import study


def one(seed: int) -> tuple[bool, bool, bool]:
    honest = study.game(seed)
    alone = study.with_throws(Ledger(), seed, study.LOADED)
    accused = study.is_unusual(honest)
    return (
        accused,
        study.is_unusual(alone),
        study.is_unusual(study.with_throws(honest, seed, study.LOADED)),
    )


def main(logs: str = "1000") -> None:
    counts = map(sum, zip(*Parallel(n_jobs=-1)(map(delayed(one), range(int(logs)))), strict=True))
    for label in ("honest games", "a loaded die alone", "a loaded die in an honest game"):
        print(f"{label}: {next(counts)} of {logs} called unusual")


if __name__ == "__main__":
    main(*sys.argv[1:])
