"""The map, and what lies over it: the cards of units, the news, the key and the scale."""

from collections.abc import Sequence

from markupsafe import Markup

from decklog.console import board
from decklog.console.screens import log
from decklog.console.visit import Visit, panel
from decklog.domain.game import Game
from decklog.domain.scene import Scene, Shape, Silhouette, by_colour
from decklog.domain.system import Weight
from decklog.render import svg

_MOST_NEWS, _MOST_RESULTS, _MOST_READ = 2, 3, 1_000
_LONGEST_RULER = 400


def of_campaign(visit: Visit, marks: Sequence[Shape] = ()) -> Markup:
    """Puts the campaign's map in the reply, and returns what lies over it."""
    moment = visit.moment
    outcome = " ".join(moment.score.lines) or moment.situation if moment.finished else ""
    shown = {"cards": "chart.cards", "version": f"{visit.session.seat} {visit.n}"}
    return draw(
        visit, visit.view.game, moment.scene, marks, outcome=outcome, **_news(visit), **shown
    )


def draw(visit: Visit, game: Game, scene: Scene, marks: Sequence[Shape], **shown: object) -> Markup:
    visit.map = view = board.map_view(scene, visit.request.map, marks, visit.address["unit"])
    current, ruler = game.current, None
    if scene.ruler and 0 < (pixels := scene.ruler[0] * view.pixels // scene.width) < _LONGEST_RULER:
        ruler = pixels, scene.ruler[1]
    colours = by_colour(tuple(current.seats.values()), current.campaign_seats)
    colour = colours.get(visit.address["seat"])
    ours = (
        unit for unit in board.units_in(scene) if unit.side == colour and unit.condition != "lost"
    )
    visit.map = view.but(own=board.area_of(ours))
    sides = [
        (game.title_of(seat), Markup(svg.specimen(n, _kind_of(scene))))
        for seat, n in colours.items()
    ]
    context = {"cards": "", "outcome": "", "news": (), "untold": 0} | shown
    return visit.render("chart", key=scene.key, sides=sides, ruler=ruler, **context)


@panel
def cards(visit: Visit) -> Markup:
    """Every unit's card, for the script to show as the pointer passes over it."""
    known = board.cards_of(visit.view.game.current)
    names = (unit.name for unit in board.units_in(visit.moment.scene))
    return visit.render("cards", cards={name: known.get(name, ()) for name in names})


@panel
def card(visit: Visit) -> Markup:
    unit = visit.address["unit"]
    return visit.render(
        "cards", cards={unit: board.cards_of(visit.view.game.current).get(unit, ())}
    )


def _kind_of(scene: Scene) -> Silhouette:
    """The key shows each side's colours on a unit like the first that is on the map."""
    return next((u.silhouette for u in board.units_in(scene) if u.silhouette != "card"), "counter")


def _news(visit: Visit) -> dict[str, object]:
    """The gravest of what has happened since the player last looked, and a count of the rest.

    If dice were thrown with no news to show for it, their last results are told.
    """
    seen = visit.request.seen
    if not 0 < seen < visit.n or visit.address["n"]:
        return {}
    first = max(seen + 1, visit.n - _MOST_READ)
    known = log.latest(visit)
    lines = [*(visit.session.lines(first, known[0].n - 1) if first < known[0].n else ()), *known]
    since = [line for line in lines if line.n > seen and not line.undone]
    news = [line for line in since if line.weight is Weight.NEWS]
    if not news and any(map(log.faces, since)):
        return {"news": [line for line in since if line.weight][-_MOST_RESULTS:]}
    gravest = sorted(news, key=lambda line: (bool(line.mark), line.n))[-_MOST_NEWS:]
    return {"news": sorted(gravest, key=lambda line: line.n), "untold": len(news) - len(gravest)}
