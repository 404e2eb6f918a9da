"""The rules in force. The screen's other parts, which correct the game, are in `corrections`."""

from markupsafe import Markup

from decklog.console.visit import Visit, panel, presenter
from decklog.domain.printouts import Clause, NumberedList
from decklog.render.printouts import ORIGINS

_PARTS = {
    "": "The rules in force",
    "house": "House rules",
    "state": "Put things right",
    "rewind": "Rewind",
}
_PANELS = {"house": "corrections.house", "state": "corrections.state", "rewind": "rewind.orders"}


@panel
def page(visit: Visit) -> Markup:
    name = _PANELS.get(visit.address["part"]) if visit.may_write else None
    body = presenter("panel", name)(visit) if name else _in_force(visit)
    return visit.render("rules", parts=_PARTS if visit.may_write else {}, body=body)


def _in_force(visit: Visit) -> Markup:
    """Those of a battle that is going on come before the campaign's."""
    games = filter(None, (visit.view.game.battle, visit.view.game))
    books = [
        (
            game.terms.title,
            list(game.system.printed_rules(game.state)),
            game.system.rules_credit or game.terms.credit,
        )
        for game in games
    ]
    passages = (each for _, sections, _ in books for s in sections for each in s.passages)
    used = {each.origin for each in passages if isinstance(each, Clause)}
    return visit.render(
        "rules_in_force",
        books=books,
        used=used,
        origins={origin: meaning for origin, meaning in ORIGINS.items() if origin in used},
        is_clause=lambda passage: isinstance(passage, Clause),
        is_list=lambda passage: isinstance(passage, NumberedList),
    )
