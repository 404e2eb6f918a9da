"""The forms for free rolls and cards, and for pasting in a table or a deck."""

from collections.abc import Iterator
from typing import Any
from warnings import catch_warnings

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import BadInput
from decklog.domain.log.events import DiceMode
from decklog.domain.log.lanes import PLAYER
from decklog.importers.files import uploaded
from decklog.render.text import escaped
from decklog.session import orders, shelf
from decklog.session.session import Session
from decklog.widgets.controls import Values, button, entry, menu, paragraphs, row, text_box, tick

_PASTE = "Paste a table, in lines such as “1-2 Wolf pack”, or a list of cards."


def rolling_form(view: CampaignState, seat: str, last: Values, own_dice: str) -> str:
    """One form for all of it, which keeps the choices that were `last` sent.

    `own_dice` is the tick for the player's own dice.
    """
    tables = {each.contents.name: each.contents for each in view.shelf.tables.values()}
    may_hide = seat != PLAYER and not view.finished
    secret = tick("secret", "Secret", last.get("secret", False)) if may_hide else ""
    lines = [
        entry("purpose", "", hint="What is it for?") + secret + own_dice,
        entry("notation", "", last.get("notation", "2d6")) + button("free roll", "Roll"),
    ]
    if tables:
        has_columns = any(table.columns for table in tables.values())
        lines.append(
            menu("table", "", {name: name for name in tables}, last.get("table"))
            + entry("modifier", "", hint="+0", kind="number")
            + (entry("column", "", hint="Column") if has_columns else "")
            + button("free table", "Roll on it")
        )
    drawing, piles = button("free draw", "Draw a card"), view.shelf.pile
    if decks := [each.contents for each in view.shelf.decks.values()]:
        left = {d.name: f"{d.name} ({piles(d.name).count_left(d)} left)" for d in decks}
        chosen = menu("deck", "", left | {"": "The pack of 52"}, last.get("deck", decks[0].name))
        drawing = chosen + drawing + button("free shuffle", "Shuffle")
    lines += (drawing, *_hand(view, seat))
    return "<form>" + "".join(f'<div class="row">{line}</div>' for line in lines) + "</form>"


def pasting_form() -> str:
    buttons = button("free add-table", "Add as a table") + button("free add-deck", "Add as a deck")
    name = entry("name", "", hint="Its name")
    return paragraphs(_PASTE, kind="faint") + row(text_box("pasted", _PASTE, ""), name, buttons)


def act(session: Session, asked: str, values: Values, dice: DiceMode) -> None:
    """Does what a button of either form asks for."""
    verb, _, rest = asked.partition(" ")
    if verb in ("add-table", "add-deck"):
        _add(session, values["pasted"], values["name"].strip(), is_table=verb == "add-table")
        return
    why, deck = {"purpose": values["purpose"]}, values.get("deck", "")
    free = why | {"secret": values.get("secret", False)}
    order: dict[str, Any]
    match verb:
        case "roll":
            order = {"kind": "roll", "dice": values["notation"], **free}
        case "table":
            how = {"modifier": values["modifier"] or 0, "column": values.get("column", "")}
            order = {"kind": "roll", "table": values["table"], **how, **free}
        case "draw":
            order = {"kind": "draw", "deck": deck, **free}
        case _:
            deck, _, card = rest.partition("\t") if rest else (deck, "", "")
            order = {"kind": "deck.move", "move": verb, "deck": deck, "card": card, **why}
    orders.give(session, order, "fair" if order["kind"] == "deck.move" else dice)


def _add(session: Session, pasted: str, name: str, *, is_table: bool) -> None:
    with uploaded("What you pasted", pasted.encode(errors="replace")) as path:
        if not name:
            with catch_warnings(action="ignore"):  # Adding it gives the same advice.
                found = shelf.tables(path) if is_table else shelf.decks(path)
            if any(each.name.startswith(path.stem) for each in found):
                raise BadInput("Give it a name.")
        (shelf.add_tables if is_table else shelf.add_decks)(session, path, name or None)


def _hand(view: CampaignState, seat: str) -> Iterator[str]:
    """A line for each card that the seat holds. No name has a tab in it."""
    moves = {"play": "Play", "discard": "Discard", "return": "Put back"}
    for deck in (each.contents for each in view.shelf.decks.values()):
        texts = {card.name: card.text for card in deck.cards}
        for card in view.shelf.pile(deck.name).hands.get(seat, ()):
            buttons = (button(f"free {move} {deck.name}\t{card}", moves[move]) for move in moves)
            name = f'<b title="{escaped(texts.get(card, ""))}">{escaped(card)}</b>'
            yield f"In your hand: {name}{''.join(buttons)}"
