"""The automaton against random legal play, with equal fleets and no log."""

from random import Random

from decklog.domain.chance.sources import Generator
from decklog.domain.play.orders import read_order
from decklog.domain.schema import plain
from decklog.systems import installed
from tests.ca.action import Action as Pacific
from tests.portable.squadron import Action as NorthSea
from tests.portable.squadron import ship


def portable():
    guns = ("8 x 12, 8 x 6", "4 x 9.2, 8 x 6", "10 x 4")
    british = (ship(f"B{i}", f"04{8 + i:02}", g, facing="NE", tubes=2) for i, g in enumerate(guns))
    german = (ship(f"K{i}", f"21{11 - i:02}", g, facing="SW", tubes=2) for i, g in enumerate(guns))
    return NorthSea(*british, *german, sea={"columns": 24, "rows": 18}).game


def ca():
    strengths = {"CA": (13, 12, 5), "CL": (9, 0, 4), "DD": (3, 18, 2)}
    counters = [
        {"class": kind, "side": side, "type": kind, "gunnery": g, "torpedo": t, "defence": d}
        for side in ("usn", "ijn")
        for kind, (g, t, d) in strengths.items()
    ]
    tubes = {"normal": 6, "extended": 10, "reloads": 0, "reload_turns": 3}
    return Pacific(
        *(f"usn {kind} 08{16 + i} NE" for i, kind in enumerate(strengths)),
        *(f"ijn {kind} 43{19 - i} SW" for i, kind in enumerate(strengths)),
        tables={"counters": counters, "torpedoes": [{"side": s} | tubes for s in ("usn", "ijn")]},
    ).game


class Capricious(Generator):
    def choice(self, seat, prompt, options, lane):
        return self._random.choice(options[:3])


def wins(game, seed, *, keen):
    """The automaton takes each side in turn. A `keen` opponent moves at random, but its fire is
    the automaton's, so that only manoeuvre can tell."""
    random, system = Random(seed), game.system
    ours = list(game.seats)[seed % 2]
    source = Capricious(random)
    while sides := game.to_move():
        order = system.decide(game.state, sides[0], random)
        if sides[0] != ours and (order.kind == "move" or not keen):
            offers = list(system.offers(game.state, sides[0]))
            offer = random.choice([o for o in offers if o.order.kind == "move" or not keen])
            fields = plain(offer.order) | {k: random.choice(v) for k, v in offer.choices.items()}
            order = read_order(game, fields)
        order = system.check(game.state, sides[0], order)
        game = game.conduct(sides[0], order, source, installed())
    return system.score(game.state).outcome == ours
