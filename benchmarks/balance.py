"""How often each side wins a scenario when the automaton plays both, seeing everything.

python benchmarks/balance.py SCENARIO GAMES [KEY=VALUE ...]
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from decklog.domain.chance.sources import Script
from decklog.domain.game import Game
from decklog.domain.play.automaton import play_out
from decklog.domain.schema import plain
from decklog.intake import scenarios
from decklog.systems import installed


def one_game(name: str, settings: dict[str, str], seed: int) -> str | None:
    system, scenario = scenarios.load(name, installed(), settings=settings)
    game = Game.blank(system, plain(scenario)).set_up(scenario, Script(()))
    return system.score(play_out(game, installed(), Random(seed)).state).outcome


def main(name: str, games: str, *pairs: str) -> None:
    play = partial(one_game, name, dict(pair.split("=") for pair in pairs))
    with ProcessPoolExecutor() as pool:
        print(dict(Counter(pool.map(play, range(int(games))))))


if __name__ == "__main__":
    main(*sys.argv[1:])
