"""Questions that a rule set can answer about a position, such as the way to a town."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from decklog.api.drafts import Draft
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.game import Game
from decklog.domain.schema import conform
from decklog.domain.system import Finding
from decklog.domain.words import find_name
from decklog.render import html, svg
from decklog.render.text import escaped


class Answer(Finding):
    """`data` is for programs, and `lines` for people. In a notebook it draws itself."""

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_html_(self) -> str:
        words = "".join(f"<p>{escaped(line)}</p>" for line in self.lines)
        return html.in_notebook(f"{words}{svg.picture(self.scene, self.lines[0])}")


class Question(Frozen):
    """`keys` has each key's default, or None. Some keys have `choices`."""

    name: str
    about: str
    keys: dict[str, Any]
    choices: Mapping[str, Sequence[str]]


def questions(game: Game) -> list[Question]:
    def keys(record: type[Frozen]) -> dict[str, Any]:
        fields = sorted(msgspec.structs.fields(record), key=lambda field: not field.required)
        return {field.encode_name: None if field.required else field.default for field in fields}

    return [
        Question(name, enquiry.about, keys(enquiry.given), enquiry.choices(game.state))
        for name, enquiry in game.system.enquiries.items()
    ]


def answer(game: Game, question: str, given: Mapping[str, object]) -> Answer:
    """A key that Python reserves, such as `from`, may have an underscore after it."""
    if not game.system.enquiries:
        raise Refused(f"The {game.system.name} rules have no map to ask about.")
    question = find_name(question, game.system.enquiries, "question")
    enquiry = game.system.enquiries[question]
    try:
        finding = enquiry.answer(game.state, conform(given, enquiry.given))
    except BadField as fault:
        raise BadInput(f"For the {question}, {fault}") from None
    return Answer(finding.data, finding.lines, finding.scene)


def ask(scenario: str | Path, question: str, /, **given: object) -> Answer:
    """Puts a question to a scenario as it starts. It needs no campaign."""
    return answer(Draft.of(scenario).game, question, given)
