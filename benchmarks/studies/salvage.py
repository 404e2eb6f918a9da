"""How much `copy-store --salvage` brings back from each kind of damage.

python -m benchmarks.studies.salvage TRIALS
"""

import shutil
import sys
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from tests.store import damage


def main(trials: str = "100") -> None:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        closed = damage.play_club(folder / "closed.db", 10)
        in_use = damage.play_club(folder / "in-use.db", 10, in_use=True)
        cases = [(closed, "", harm) for harm in damage.HARMS]
        cases += [(in_use, "-wal", harm) for harm in ("Cut anywhere", "One page zeroed")]
        for club, suffix, harm in cases:
            whole, shares, tokens = sum(map(len, club.links.values())), [], []
            for seed in range(int(trials)):
                files = damage.harmed(club, harm, seed, suffix)
                outcome = damage.salvage_and_check(club, files, folder / "trial")
                shutil.rmtree(folder / "trial")
                shares.append(outcome.entries / whole)
                tokens.append(outcome.tokens / len(club.good))
            figures = (mean(shares), median(shares), min(shares), mean(tokens))
            print(f"| {harm} {suffix}", *(f"{each:.0%}" for each in figures), sep=" | ", flush=True)
        print(f"Of {whole:,} entries in {len(closed.files['']) // damage.PAGE} pages.")
        released = damage.released_club(folder / "released.db")
        files = released.files | {"": released.files[""][: -damage.PAGE]}
        kept = damage.salvage_and_check(released, files, folder / "trial").entries
        whole = sum(map(len, released.links.values()))
        print(f"The store of release 0.1.0, without its last page: {kept:,} of {whole:,}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
