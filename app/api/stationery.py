"""Sheets to print for the table, from a campaign's position or a scenario's start."""

from pathlib import Path
from typing import NamedTuple
from warnings import warn

from decklog.api.drafts import load_scenario
from decklog.domain.errors import Advice, BadInput, Refused
from decklog.domain.game import Game
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to
from decklog.domain.schema import plain
from decklog.domain.words import find_name, listed, loosely, side_title
from decklog.store.files import write_file
from decklog.systems import installed

PARTS = ("charts", "rules")
PAPERS = ("a4", "letter")

_CAUTION = (
    "Before you share them: these sheets hold secrets that are still sealed from others. "
    "Sheets made as no side have only what is open to all."
)


class Wanted(NamedTuple):
    blank: bool
    only: str | None
    paper: str


def print_game(
    game: Game, public: Game, seat: str, when: str, path: str | Path, wanted: Wanted
) -> Path:
    """`game` is as the seat knows it, and `public` as anyone may."""
    from decklog.render.printouts import Booklet, pages

    if Path(path).suffix.lower() != ".pdf":
        raise BadInput(f"The sheets are a PDF, so the name must end in .pdf, unlike {path}.")
    paper = _one_of(PAPERS, wanted.paper, "The paper is")
    parts = PARTS if wanted.only is None else [_one_of(PARTS, wanted.only, "The part to print is")]
    reader = "" if seat == PLAYER else f" For: {side_title(seat)}."

    def booklet(game: Game) -> Booklet:
        system, view = game.system, game.state
        groups = [g for g in system.printed_cards(view) if g.charts and "charts" in parts]
        if wanted.blank:
            groups = [g.but(charts=[chart.rubbed_out() for chart in g.charts]) for g in groups]
        return Booklet(
            title=game.terms.title,
            as_at=f"As at {when}.{reader}",
            situation="" if wanted.blank else system.situation(view),
            credit=system.rules_credit or system.stationery.credit or game.terms.credit,
            groups=groups,
            sections=list(system.printed_rules(view)) if "rules" in parts else [],
        )

    def booklets(game: Game) -> list[Booklet]:
        """A battle that is going on within it comes first."""
        return [booklet(each) for each in (game.battle, game) if each]

    printed = booklets(game)
    if not any(each.groups or each.sections for each in printed):
        raise Refused(f"The {game.system.name} system has no {listed(parts, 'or')} to print.")
    written = write_file(path, [pages(printed, paper)])
    if public is not game and printed != booklets(public):
        warn(Advice(_CAUTION), stacklevel=3)
    return written


def print_scenario(
    scenario: str | Path, side: str | None, path: str | Path, wanted: Wanted
) -> Path:
    """It needs no campaign. The set-up's secrets show only to the side that they belong to."""
    system, prepared = load_scenario(scenario, installed())
    seat = PLAYER if side is None else find_name(side, (*system.sides(prepared), UMPIRE), "side")

    def known_to(reader: str) -> Game:
        game = Game.blank(system, plain(system.public(prepared)))
        for lane, fact in system.set_up(prepared):
            if belongs_to(reader, lane):
                game = game.evolved(fact, installed())
        return game

    return print_game(known_to(seat), known_to(PLAYER), seat, "the start", path, wanted)


def _one_of(choices: tuple[str, ...], typed: str, subject: str) -> str:
    if (choice := loosely(str(typed))) not in choices:
        raise BadInput(f'{subject} {listed(choices, "or")}, not "{typed}".')
    return choice
