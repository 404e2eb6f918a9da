"""What a screen and the log call a value of a scenario or a state."""

from msgspec import Struct

from decklog.domain.game import Game
from decklog.domain.invariants import marks_on
from decklog.domain.overrides import Node, Path
from decklog.domain.wording import Wording
from decklog.domain.words import capitalised, spoken


def wording_of(node: Node) -> Wording | None:
    return next(marks_on(node.kind, Wording), None)


def label_of(key: str, node: Node) -> str:
    wording = wording_of(node)
    return (wording and wording.label) or capitalised(spoken(key))


def side_in_words(game: Game, name: str) -> str:
    """A side's title. Any other name is left as it is."""
    return game.system.side_title(game.state, name) if name in game.seats else name


def path_in_words(game: Game, top: Node, path: Path) -> str:
    """Such as `“Ships: Lion: Flotation”`. The last step may be to something that is not there."""
    names, owner = [], top
    for key in path:
        node = owner.children().get(key, Node(None, None))
        side, dot, name = key.partition(".")
        if isinstance(owner.value, Struct):
            names.append(label_of(key, node))
        elif dot and side in game.seats:
            names += side_in_words(game, side), name
        else:
            names.append(side_in_words(game, key))
        owner = node
    return f"“{': '.join(names)}”"
