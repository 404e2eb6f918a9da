"""How often each side wins each scenario when the automaton plays both.

python -m benchmarks.studies.balance GAMES [SCENARIO ...]
"""

import sys

import decklog


def main(games: str, *names: str) -> None:
    for name in names or [each.name for each in decklog.scenarios() if each.system != "journal"]:
        print(name, decklog.forecast(name, int(games), seed=0).outcomes, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
