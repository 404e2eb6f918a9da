"""The form for an order, from the fields that its rule set asks for, and the dice for a pause."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import inspect

from decklog.domain.chance.cards import PACK
from decklog.domain.system import Order, OrderField
from decklog.render.text import escaped
from decklog.session.moment import Pause
from decklog.widgets.controls import (
    Values,
    button,
    card_face,
    die_face,
    entry,
    menu,
    paragraphs,
    row,
    tick,
)

FIELD = "field:"
_LONGEST_MENU = 200
_LARGEST_DIE_DRAWN = 20


def order_fields(order: Order, asked: Iterable[OrderField], given: Mapping[str, Any]) -> str:
    """A control for each field that is asked for, filled in with what has been `given`."""
    record = inspect.type_info(type(order))
    assert isinstance(record, inspect.StructType)
    schema = {field.encode_name: field for field in record.fields}
    return "".join(_control(field, schema[field.name], given.get(field.name)) for field in asked)


def order_from(order: Mapping[str, Any], values: Values) -> dict[str, Any]:
    """The order with a form's values put in. A field that is left blank is not given."""
    filled = {k.removeprefix(FIELD): v for k, v in values.items() if k.startswith(FIELD)}
    return {k: v for k, v in {**order, **filled}.items() if v not in ("", None)}


def _control(field: OrderField, schema: inspect.Field, value: Any) -> str:
    name, text, choices = FIELD + field.name, _typed(value), field.choices
    remark = ", ".join(filter(None, (field.unit, field.now and f"now {field.now}")))
    if isinstance(schema.type, inspect.BoolType):
        label = f"{field.label} ({remark})" if remark else field.label
        return tick(name, label, bool(schema.default if value is None else value))
    kind = schema.type.types[0] if isinstance(schema.type, inspect.UnionType) else schema.type
    if isinstance(kind, inspect.BoolType):
        choices = ("yes", "no")
    elif isinstance(kind, inspect.EnumType) and not choices:
        choices = list(kind.cls)
    elif isinstance(kind, inspect.VarTupleType):
        choices = _whole_tuples(choices, text, kind)
    if not 0 < len(choices) <= _LONGEST_MENU:
        return entry(name, field.label, text, remark=remark)
    options = {} if schema.required else {"": "—"}
    options |= {_typed(choice): str(choice) or "—" for choice in choices}
    if text:
        options.setdefault(text, text)
    return menu(name, field.label, options, text, remark=remark)


def _whole_tuples(choices: Sequence[Any], given: str, kind: inspect.VarTupleType) -> list[Any]:
    """The menu for a tuple, with the one `given`. There is none if the choices are its items."""
    if not (choices and isinstance(choices[0], tuple)):
        return []
    item = int if isinstance(kind.item_type, inspect.IntType) else str
    return [*choices, type(choices[0])(item(each) for each in given.split(",") if each)]


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def pause_form(pause: Pause, thrown: Sequence[int]) -> str:
    """The dice, cards or choices that answer a pause. `thrown` is the faces clicked so far."""
    if pause.secret or pause.kind == "witness":
        return paragraphs(pause.prompt)
    if pause.kind == "choice":
        choices = (button(f"answer {option}", option, kind="big") for option in pause.options)
        return f"{paragraphs(pause.prompt)}<div>{''.join(choices)}</div>"
    if pause.deck:
        named = pause.options if len(pause.options) <= _LONGEST_MENU else ()
        pad = f"<div>{''.join(button(f'answer {card}', card) for card in named)}</div>"
    elif pause.kind == "card":
        keys = "".join(_key(f"answer {card}", card, card_face(card)) for card in PACK)
        pad = f'<div class="pack">{keys}</div>'
    else:
        faces = dict.fromkeys(pause.labels) or range(1, pause.sides + 1)
        shown = faces if len(faces) <= _LARGEST_DIE_DRAWN else ()
        keys = "".join(
            _key(f"face {f}", str(f), die_face(f, pause.sides, pause.labels)) for f in shown
        )
        so_far = "".join(die_face(face, pause.sides, pause.labels) for face in thrown)
        if thrown:
            so_far += button("unthrow", "Start again")
        pad = f'<div class="faces">{keys}</div><p>{so_far}</p>'
    typed = entry("value", "", hint="or type it") + button("typed", "Answer")
    fair = button("answer fair", "Draw for me" if pause.kind == "card" else "Throw for me")
    return paragraphs(pause.prompt) + pad + row(typed, fair)


def _key(act: str, name: str, drawn: str) -> str:
    return f'<button data-act="{escaped(act)}" aria-label="{escaped(name)}">{drawn}</button>'
