"""A form for any order, made from its schema, and the dice or pack for a pause."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import inspect

from decklog.api.moment import Pause
from decklog.domain.chance.cards import PACK
from decklog.domain.system import Offer
from decklog.domain.words import spoken
from decklog.render.text import escaped
from decklog.widgets import tokens
from decklog.widgets.controls import button, entry, menu, paragraphs, row, tick
from decklog.widgets.surface import Values

FIELD = "field:"
_LONGEST_MENU = 200
_LARGEST_DIE_DRAWN = 20


def order_fields(offer: Offer, given: Mapping[str, Any]) -> str:
    record = inspect.type_info(type(offer.order))
    assert isinstance(record, inspect.StructType)
    return "".join(
        _field(field, given.get(field.encode_name), offer.choices.get(field.encode_name, ()))
        for field in record.fields
    )


def order_from(kind: str, values: Values) -> dict[str, Any]:
    """A field that is left blank is not given."""
    filled = {k.removeprefix(FIELD): v for k, v in values.items() if k.startswith(FIELD)}
    return {"kind": kind} | {k: v for k, v in filled.items() if v != ""}


def _field(field: inspect.Field, value: Any, choices: Sequence[Any]) -> str:
    name, label = FIELD + field.encode_name, spoken(field.encode_name).capitalize()
    kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
    if isinstance(field.type, inspect.BoolType):
        return tick(name, label, bool(field.default if value is None else value))
    text = _typed(value)
    if isinstance(kind, inspect.BoolType):
        choices = ("yes", "no")
    elif isinstance(kind, inspect.EnumType) and not choices:
        choices = list(kind.cls)
    if not 0 < len(choices) <= _LONGEST_MENU or isinstance(kind, inspect.VarTupleType):
        return entry(name, label, text)
    options = [*[""] * (not field.required), *map(str, choices), *filter(None, [text])]
    return menu(name, label, {option: option or "—" for option in options}, text)


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def pause_form(pause: Pause, thrown: Sequence[int]) -> str:
    """`thrown` is the faces that have been clicked so far."""
    if pause.secret or pause.kind == "witness":
        return paragraphs(pause.prompt)
    if pause.kind == "choice":
        choices = (button(f"answer {option}", option, kind="big") for option in pause.options)
        return f"{paragraphs(pause.prompt)}<div>{''.join(choices)}</div>"
    if pause.kind == "card":
        keys = "".join(_key(f"answer {card}", card, tokens.card(card)) for card in PACK)
        pad = f'<div class="pack">{keys}</div>'
    else:
        faces = range(1, pause.sides + 1) if pause.sides <= _LARGEST_DIE_DRAWN else ()
        keys = "".join(_key(f"face {f}", str(f), tokens.die(f, pause.sides)) for f in faces)
        so_far = "".join(tokens.die(face, pause.sides) for face in thrown)
        so_far += button("unthrow", "Start again") * bool(thrown)
        pad = f'<div class="faces">{keys}</div><p>{so_far}</p>'
    typed = entry("value", "", hint="or type it") + button("typed", "Answer")
    fair = button("answer fair", "Draw for me" if pause.kind == "card" else "Throw for me")
    return paragraphs(pause.prompt) + pad + row(typed, fair)


def _key(act: str, name: str, drawn: str) -> str:
    return f'<button data-act="{escaped(act)}" aria-label="{escaped(name)}">{drawn}</button>'
