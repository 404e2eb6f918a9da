"""How often each side wins a convoy scenario when the automaton plays both.

python benchmarks/balance.py SCENARIO GAMES [KEY=VALUE ...]
"""

import statistics
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from decklog.domain.game import Game
from decklog.domain.play.automaton import play_out
from decklog.domain.schema import plain
from decklog.domain.systems.convoy import victory
from decklog.intake import scenarios
from decklog.systems import installed


def one_game(name: str, settings: dict[str, str], seed: int) -> tuple[str, str, int]:
    system, scenario = scenarios.load(name, installed(), settings=settings)
    state = play_out(Game.blank(system, plain(scenario)), installed(), Random(seed)).state
    points = victory.points(state)
    by_points = max(points, key=points.__getitem__) if len(set(points.values())) > 1 else "draw"
    return state.winner, by_points, victory.ships_home(state)[0]


def main(name: str, games: str, *pairs: str) -> None:
    play = partial(one_game, name, dict(pair.split("=") for pair in pairs))
    with ProcessPoolExecutor() as pool:
        by_ships, by_points, home = zip(*pool.map(play, range(int(games))), strict=True)
    print("By ships:", dict(Counter(by_ships)))
    print("By points:", dict(Counter(by_points)))
    print("Median merchantmen home:", statistics.median(home))


if __name__ == "__main__":
    main(*sys.argv[1:])
