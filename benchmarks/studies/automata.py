"""How often the hex games' automata beat random play, with equal fleets.

python -m benchmarks.studies.automata GAMES
"""

import sys

from tests.contract import opponents


def main(games: str = "200") -> None:
    for fleets in (opponents.portable, opponents.ca):
        for keen, opponent in ((False, "random orders"), (True, "random moves and its own fire")):
            won = sum(opponents.wins(fleets(), seed, keen=keen) for seed in range(int(games)))
            print(f"{fleets.__name__} against {opponent}: {won} of {games}")


if __name__ == "__main__":
    main(*sys.argv[1:])
