"""Playing a card from the hand, and choosing where an effect falls."""

from typing import Self

from decklog.domain import kit
from decklog.domain.errors import Refused
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField
from decklog.domain.systems.war import targets
from decklog.domain.systems.war.dice import hidden_dice
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.order import WarOrder
from decklog.domain.systems.war.records import News, Target
from decklog.domain.systems.war.rules import effects
from decklog.domain.systems.war.rules.events import Events, card_called
from decklog.domain.systems.war.scenario import Label
from decklog.domain.systems.war.world import World
from decklog.domain.words import sentence


class PlayCard(WarOrder, tag="play"):
    """Plays a card from your hand, face up."""

    label = "Play a card"
    wording = "play “{card}”"
    reaches_others = True
    card: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(card=[*dict.fromkeys(card for _, card in view.realms[side].books.hand)])

    def outlook(self, view: State, side: str) -> Outlook:
        held = next(each for each in view.realms[side].books.hand if each[1] == self.card)
        card = card_called(view, *held)
        does = "; ".join(effects.in_words(effect, view.scenario) for effect in card.effects)
        return Outlook(" ".join(map(sentence, filter(None, (card.text, does)))) or card.name)

    def check(self, view: State, side: str) -> Self:
        if not (hand := view.realms[side].books.hand):
            raise Refused("You have no cards in hand.")
        return self.but(
            card=NameIndex((card for _, card in hand), "card in your hand").find(self.card)
        )

    def act(self, world: World, side: str) -> None:
        books = world.state.realms[side].books
        hand = list(books.hand)
        deck, _ = held = next(each for each in hand if each[1] == self.card)
        hand.remove(held)
        drawn = books.drawn | {deck: (*books.drawn.get(deck, ()), self.card)}
        world.book(side, hand=tuple(hand), drawn=drawn)
        card = card_called(world.state, *held)
        world.announce(News("played", side, what=card.name, words=card.text))
        with hidden_dice(world, 1) as dice:
            Events(world, dice).all(card.effects, Target(side), card.name)


class Choose(WarOrder, tag="choose"):
    """Chooses where an event or a card of yours falls."""

    label = "Choose"
    wording = "choose {what}"
    reaches_others = True
    what: Label = ""

    @staticmethod
    def among(view: State, side: str) -> dict[str, Target]:
        first = view.realms[side].books.choices[:1]
        return {
            targets.name_of(t): t for c in first for t in targets.options(view, c.effect, c.target)
        }

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        among = kit.Legal(cls.among(view, side))
        for choice in view.realms[side].books.choices[:1]:
            candidate = cls.candidate(what=among).naming("what") if among else cls.candidate()
            yield candidate.labelled(f"Choose where “{choice.reason}” falls")

    def form(self, view: State, side: str) -> kit.Form:
        among = self.among(view, side)
        sides = {name: view.title(name) for name in among if name in view.scenario.sides}
        return [OrderField("what", "It falls on", [*among], words=sides)] if among else []

    def outlook(self, view: State, side: str) -> Outlook:
        choice = view.realms[side].books.choices[0]
        does = effects.in_words(choice.effect.but(pick=None, on=None, enemy=False), view.scenario)
        return Outlook(sentence(f"{choice.reason}, for {self.what or 'nothing'}: {does}"))

    def check(self, view: State, side: str) -> Self:
        if not view.realms[side].books.choices:
            raise Refused("You have nothing to choose.")
        among = self.among(view, side)
        return self.but(what=NameIndex(among, "choice").find(self.what) if among else "")

    def act(self, world: World, side: str) -> None:
        target = self.among(world.state.seen_by(side), side).get(self.what)
        choice, *rest = world.state.realms[side].books.choices
        world.book(side, choices=tuple(rest))
        with hidden_dice(world, 1) as dice:
            if target:
                Events(world, dice).apply(choice.effect, target, choice.reason)
