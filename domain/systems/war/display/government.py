"""The part of a prompt that is for no one force: ledgers, cards, treaties and changes by hand."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Button, Choice, Prompt, UnitCard
from decklog.domain.system import Offer
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.rules import accounts, decree_forms, menus
from decklog.domain.systems.war.rules.addition_forms import ADDITIONS
from decklog.domain.systems.war.rules.additions import Add
from decklog.domain.systems.war.rules.building import Build, Raise
from decklog.domain.systems.war.rules.by_hand import Adjust, Decree, End, sides_of
from decklog.domain.systems.war.rules.cards import PlayCard
from decklog.domain.systems.war.rules.diplomacy import GivePassage, Treat
from decklog.domain.systems.war.rules.forces import Appoint
from decklog.domain.systems.war.rules.victory import Concede
from decklog.domain.words import capitalised, commas

_IN_ORDER = (PlayCard, Raise, Build, Appoint, Adjust)
_BESIDE = (PlayCard, Raise, Build)


def with_menus(prompt: Prompt, view: State, side: str, offers: Sequence[Offer]) -> Prompt:
    """Adds the side's other orders to a prompt. The form of each lists all its kinds and places."""
    first = {type(offer.order): offer for offer in reversed(offers)}
    treaties = [*_treaties(view, side, offers)]
    answers = [button for button, is_an_answer in treaties if is_an_answer]
    beside: list[Choice] = [*prompt.others, *answers, *(first[k] for k in _BESIDE if k in first)]
    parts: dict[str, Sequence[Choice]] = {"Treaties": [b for b, _ in treaties if b not in answers]}
    if end := first.get(End):
        parts |= _by_hand(view, side, end)
    parts["Give up"] = [first[Concede]] if Concede in first else []
    return prompt.but(
        others=beside[:2],
        more=[*beside[2:], *(first[k] for k in _IN_ORDER if k in first and k not in _BESIDE)],
        menus={heading: part for heading, part in parts.items() if part},
        notes=ledgers(view),
    )


def ledgers(view: State) -> dict[str, UnitCard]:
    """A side's balances, with what a turn adds and takes. Any other reader has each side's."""
    if not view.scenario.ledgers:
        return {}
    if len(view.realms) != 1:
        known = view.now.ledgers | {s: realm.books.ledgers for s, realm in view.realms.items()}
        rows = [(view.title(s), accounts.amounts(known[s], view)) for s in view.sides if s in known]
        return {"Ledgers": rows} if rows else {}
    [(side, realm)] = view.realms.items()
    gains, costs, rows = accounts.income(view)[side], accounts.upkeep(view, side), []
    for name, title in menus.titles(view, view.scenario.ledgers).items():
        change = gains[name] - costs[name]
        flow = f" ({change:+,} a turn)" if change else ""
        rows.append((title, f"{realm.books.ledgers.get(name, 0):,}{flow}"))
    if hand := commas(card for _, card in realm.books.hand):
        rows.append(("Cards in hand", hand))
    return {"Ledgers": rows}


def _treaties(view: State, side: str, offers: Sequence[Offer]) -> Iterator[tuple[Button, bool]]:
    """Each button, and whether it accepts what the other side has proposed."""
    for offer in offers:
        match order := offer.order:
            case Treat():
                for to in offer.choices["to"]:
                    if view.now.proposals.get(f"{side} {order.other}") is not to:
                        treaty = order.but(to=to)
                        label = capitalised(treaty.deed(view, side))
                        yield Button(label, (treaty,)), treaty.accepts(view, side)
            case GivePassage():
                verb = "Let {} pass" if order.allowed else "Stop letting {} pass"
                yield Button(verb.format(view.title(order.to)), (order,), offer.text), False


def _by_hand(view: State, side: str, end: Offer) -> dict[str, Sequence[Choice]]:
    """A change may be made, or asked for, whenever the end of the war may."""
    reason = "the umpire’s ruling" if side == UMPIRE else "as the players agree"
    decrees = [
        Offer(Decree(**asdict(effect), reason=reason), "", label=label)
        for label, effect in decree_forms.examples(view, sides_of(view, side))
    ]
    additions = [
        Offer(Add(**{key: each.blank}, reason=reason), "", label=each.label)
        for key, each in ADDITIONS.items()
    ]
    return {"Change by hand": [*decrees, end], "Add to the world": additions}
