"""Checks and carries out a free draw, and the moves of cards in the campaign's own decks."""

from decklog.domain.campaign import CampaignState
from decklog.domain.chance.cards import PACK, Draw
from decklog.domain.chance.decks import UNSEEN, DeckThrow, Pile, find_card, size_of
from decklog.domain.chance.shelf import find_on_shelf
from decklog.domain.chance.table import Source
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.events import CardMove, CardMoved
from decklog.domain.log.homemade import Deck
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, owner_of
from decklog.domain.play import free
from decklog.domain.play.free import FreeDraw, MoveCard
from decklog.domain.words import counted, find_name, listed


def check_draw(view: CampaignState, order: FreeDraw) -> FreeDraw:
    if not order.deck:
        return order
    deck = _deck_meant(view, order.deck)
    held = view.shelf.pile(deck.name).held
    if order.count > (there := max(size_of(deck) - held, 0)):
        others = ", apart from those in hands" if held else ""
        raise Refused(
            f"You cannot draw {counted(order.count, 'card')}: {deck.name} has {there:,}{others}."
        )
    return order.but(deck=deck.name)


def check_move(view: CampaignState, seat: str, order: MoveCard) -> tuple[MoveCard, str]:
    """The order with its names spelt properly, and its lane."""
    move, deck = find_name(order.move, free.MOVES, "move"), _deck_meant(view, order.deck)
    order, pile = order.but(move=move, deck=deck.name), view.shelf.pile(deck.name)
    hand = pile.hands.get(seat, ())
    if move == "shuffle":
        return order.but(card=""), OPEN
    if move == "return":
        where = f"in your hand or the discards of {deck.name}"
        card = find_card(order.card, (*hand, *pile.discards), where)
        return order.but(card=card), seat if card in hand and not view.finished else OPEN
    if not hand:
        whose = " Say whose hand it is, with --as SIDE." if seat == PLAYER else ""
        raise Refused(f"You hold no card from {deck.name}.{whose}")
    return order.but(card=find_card(order.card, hand, "in your hand")), OPEN


def carry_out(
    before: CampaignState, seat: str, order: FreeDraw | MoveCard, lane: str, source: Source
) -> None:
    if deck := before.shelf.deck(order.deck):
        dealer = _Dealer(before, deck, seat, order.purpose, lane, source)
        if isinstance(order, FreeDraw):
            dealer.draw(order)
        else:
            dealer.move(order)
    elif isinstance(order, FreeDraw):
        # One draw never has the same card twice, so a pack that is too short is shuffled first.
        short = len(PACK) - len(before.cards_out.get(lane, ())) < order.count
        for drawn in range(order.count):
            shuffle = not drawn and (order.shuffle or short)
            source.turn_card(Draw(free.DRAW, lambda card: ""), order.purpose, lane, shuffle=shuffle)


def known_in(lane: str, campaign: CampaignState, pile: Pile) -> Pile:
    """The pile as the readers of a lane know it."""
    return pile if lane == UMPIRE or campaign.finished else pile.seen_by(owner_of(lane))


class _Dealer:
    """Moves one deck's cards for one order, and keeps track of them as it goes."""

    def __init__(
        self, before: CampaignState, deck: Deck, seat: str, purpose: str, lane: str, source: Source
    ) -> None:
        self._before, self._deck, self._pile = before, deck, before.shelf.pile(deck.name)
        self._seat, self._purpose, self._lane, self._source = seat, purpose, lane, source

    def draw(self, order: FreeDraw) -> None:
        """If the deck runs out, only the discards from before this draw are shuffled back."""
        earlier = len(self._pile.discards)
        for drawn in range(order.count):
            if (order.shuffle and not drawn) or not self._pile.count_left(self._deck):
                self._write(OPEN, "shuffled", count=earlier)
                earlier = 0
            card = self._pick()
            if order.secret:
                self._write(OPEN, "dealt")
            self._write(self._lane, "dealt" if order.secret else "drawn", card)

    def move(self, order: MoveCard) -> None:
        match order.move:
            case "shuffle":
                self._write(OPEN, "shuffled", count=len(self._pile.discards))
            case "return" if order.card in self._pile.hands.get(self._seat, ()):
                self._write(self._lane, "put back", order.card)
                self._write(OPEN, "put back")
            case "return":
                self._write(OPEN, "returned", order.card)
            case move:
                self._write(OPEN, "played" if move == "play" else "discarded", order.card)

    def _pick(self) -> str:
        deck, known = self._deck, known_in(self._lane, self._before, self._pile)
        true_draw = DeckThrow(free.DECK, deck.name, self._pile.unaccounted_for(deck))
        in_secret = true_draw if known != self._pile else None
        throw = DeckThrow(free.DECK, deck.name, known.unaccounted_for(deck), in_secret)
        return throw.read(self._source.faces(throw, self._purpose, self._lane))

    def _write(self, lane: str, move: CardMove, card: str = UNSEEN, count: int = 0) -> None:
        """Nothing that is written in the open gives away a secret order's purpose."""
        text = next((each.text for each in self._deck.cards if each.name == card), "")
        purpose = self._purpose if lane == self._lane else ""
        moved = CardMoved(self._deck.name, move, self._seat, card, text, purpose, count)
        self._pile = self._pile.after(moved)
        self._source.write(moved.but(left=self._pile.count_left(self._deck)), lane)


def _deck_meant(view: CampaignState, typed: str) -> Deck:
    decks = view.shelf.decks
    if not decks:
        raise Refused("This campaign has no deck of its own. Add one with decklog decks --add.")
    if not typed and len(decks) > 1:
        raise BadInput(f"Say which deck, with --deck: {listed(decks, 'or')}.")
    return find_on_shelf(typed or next(iter(decks)), decks, "deck")
