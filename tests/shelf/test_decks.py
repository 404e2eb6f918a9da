"""A player's own decks, the pack of 52, and secret hands."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from decklog import BadInput, DecklogError, Refused
from decklog.domain.log.homemade import Card, Deck
from tests.audit.forgery import Forgery
from tests.earlier import check_signatures_quickly, passes
from tests.shelf.things import EVENTS, add, deck_of, told

ALL_EVENTS = Counter({"Quiet week": 3, "Fever": 2, "Subsidy": 1})


def by_hand(seat, *cards, **options):
    seat.draw("Test", deck="cards", count=len(cards), dice="table", **options)
    return [seat.answer(card) for card in cards][-1]


def test_a_deck_gives_each_card_once_and_then_announces_its_shuffle(game, run):
    add(game, EVENTS)
    first = run("draw", "game", "--deck", "Events", "--count", 4, "--for", "Spring", "--json").json
    assert (first["card"], next(game.log(first["n"])).event["card"]) == (first["cards"][0],) * 2
    assert run("decks", "game", "--json").json == [
        {"name": "events", "cards": 6, "left": 2, "discards": first["cards"]}
    ]
    second = game.draw("Summer", deck="events", count=3)
    assert Counter(first["cards"]) + Counter(second.cards[:2]) == ALL_EVENTS
    assert "is shuffled, with 4 discards put back. That leaves 4 to draw." in repr(second)
    assert "The deck “events” was shuffled." in told(game.story())
    assert (game.decks()[0].left, game.decks()[0].discards) == (3, second.cards)
    assert passes(game)


def test_a_draw_is_a_die_over_the_cards_left_in_their_listed_order(game):
    add(game, EVENTS)
    left = list(ALL_EVENTS.elements())
    for _ in range(6):
        drawn = game.draw("Test", deck="events")
        die = drawn.lines[1].event
        sheet = game.explain(drawn.n)
        assert sheet.odds == {card: Fraction(n, len(left)) for card, n in Counter(left).items()}
        assert (sheet.roll, sheet.outcome, sheet.sound) == (drawn.n - 1, drawn.card, True)
        assert (die["sides"], drawn.card) == (len(left), left.pop(die["faces"][0] - 1))


def test_the_story_gives_a_cards_words(game):
    add(game, EVENTS.but(name="cards"))
    by_hand(game, "fever", "Subsidy")
    assert told(game.story()) == [
        "Test. The card was “Fever”, which says: “One force rests.”",
        "The next was “Subsidy”.",
    ]


def test_a_card_is_returned_and_the_discards_are_shuffled_back(game, run):
    add(game, deck_of("Ace", "Bee", "Cat"))
    by_hand(game, "Ace", "Bee")
    assert "“Ace” goes back into cards" in run("decks", "game", "--return", "ace").out
    assert game.decks()[0].discards == ("Bee",)
    assert run("decks", "game", "--shuffle", "--json").json[0]["left"] == 3
    by_hand(game, "Cat")
    assert len(set(game.draw("Test", deck="cards", count=3, shuffle=True).cards)) == 3
    assert passes(game)


def test_the_standard_pack_may_have_jokers(game, run):
    assert run("decks", "game", "--jokers", 2, "--name", "cards", "--json").json[0]["cards"] == 54
    by_hand(game, "QH", "Joker", "joker")
    assert game.decks()[0].discards == ("queen of hearts", "joker", "joker")
    with pytest.raises(BadInput, match='no card called "joker" left in cards'):
        by_hand(game, "joker")


def test_several_cards_from_the_pack_of_52_are_all_different(game, run):
    game.draw("Test", count=50)
    assert "2 of 52 left" in run("decks", "game").out
    drawn = game.draw("Test", count=52)
    assert len(set(drawn.cards)) == 52
    assert ["freshly shuffled" in line.text for line in drawn.lines[1:3]] == [True, False]
    assert passes(game)


def test_a_card_called_fair_can_be_typed_and_retyped(game):
    add(game, deck_of("fair", "foul", "fog"))
    by_hand(game, "Fair", "fog")
    game.retype("foul")
    assert game.decks()[0].discards == ("fair", "foul")
    assert [line.event["source"] for line in game.rolls()] == ["table"] * 4
    assert passes(game)


@pytest.mark.parametrize(
    ("deck", "why"),
    [
        (deck_of(), "from 1 to 1,000 cards, not 0"),
        (Deck("cards", (Card("Ace", copies=10**9),)), "from 1 to 1,000 cards"),
        (Deck("cards", (Card("Ace", copies=0),)), "at least one copy"),
        (deck_of("Ace", "ace"), 'already a card called "ace"'),
        (deck_of("Two\nlines"), "one line"),
    ],
)
def test_a_faulty_deck_is_refused(game, deck, why):
    with pytest.raises(BadInput, match=why):
        add(game, deck)


def test_a_changed_deck_keeps_its_discards_and_a_rewind_puts_cards_back(game):
    add(game, deck_of("Ace", "Bee"))
    kept = by_hand(game, "Ace").head
    add(game, deck_of("Ace", "Bee", "Cat"))
    assert set(game.draw("Test", deck="cards", count=2).cards) == {"Bee", "Cat"}
    game.rewind(kept, "Again")
    assert (game.decks()[0].left, game.decks()[0].discards) == (2, ("Ace",))
    assert passes(game)


# Secret hands


def test_a_hand_is_secret_until_a_card_is_played_and_is_proved_at_the_end(secretive):
    red, blue, anyone = secretive
    add(red, deck_of("Ambush", "Bribe", "Courier"))
    start = red.head
    first, second = red.draw("My plot", deck="cards", count=2, secret=True).cards
    assert (red.decks()[0].hand, blue.decks()[0].hand) == ((first, second), ())
    assert (blue.decks()[0].held, blue.decks()[0].left) == ({"red": 2}, 1)
    red.move_card("return", second)
    played = red.move_card("play", first.upper())
    seen = b"".join(entry.line() for entry in blue.entries() if entry.n > start).decode()
    assert (first in seen, second in seen, "plot" in seen) == (True, False, False)
    assert repr(played) == f"Red plays “{first}” from cards."
    assert "Red drew two cards in secret." in told(blue.story())
    assert any("was in that hand, until" in doubt for doubt in blue.verify().not_proved)
    assert all(map(passes, secretive))
    red.order("end")
    assert any("was in that hand" in claim for claim in blue.verify().proved)
    assert f"My plot. Red drew “{first}” in secret." in told(anyone.story())
    assert all(map(passes, secretive))


def test_a_card_that_was_never_held_fails_the_audit_once_the_lanes_are_open(secretive):
    red, blue, _ = secretive
    add(red, deck_of("Ambush", "Bribe"))
    by_hand(red, "Bribe", secret=True)
    with pytest.raises(BadInput, match='no card called "Ambush" in your hand'):
        red.move_card("play", "Ambush")
    with pytest.raises(Refused, match="You hold no card"):
        blue.move_card("play", "Bribe")
    order = red.move_card("play", "Bribe").n
    red.order("end")
    forged = Forgery(blue.export("blue.jsonl"))
    forged.entries[order - 1]["event"]["order"]["card"] = "Ambush"
    forged.entries[order]["event"]["card"] = "Ambush"
    assert 'no card called "Ambush" in your hand' in forged.relink().problems()[order]


def test_a_card_cannot_be_played_under_cover_of_a_sealed_order(secretive):
    red, blue, _ = secretive
    add(red, deck_of("Ambush", "Bribe"))
    order = red.draw("Plot", deck="cards", secret=True).lines[0].n
    forged = Forgery(blue.export("blue.jsonl"))
    played = forged.add("card.moved", deck="cards", move="played", by="red", card="Ambush")
    played["event"]["cause"] = order
    assert forged.relink().problems() == {played["n"]: "No secret order can move a card face up."}


@pytest.mark.parametrize("secret", [True, False])
@pytest.mark.parametrize("dice", ["fair", "table"])
def test_a_draw_shows_nothing_of_where_anothers_card_stands_in_the_list(store, secret, dice):
    """Twins differ only in red's card, which is listed before blue's in one, and after in one."""

    def known_to_blue(held, seed):
        red = store.new("journal", f"{held} {seed}", seed=seed, settings={"sides": "red,blue"})
        red, blue = red.seen_by("red"), red.seen_by("blue")
        add(red, deck_of("Ambush", "Bribe", "Courier"))
        start = by_hand(red, held, secret=True).head
        blue.draw("Test", deck="cards", secret=secret, dice=dice)
        if blue.waiting:
            blue.answer("Bribe")
        lines = list(blue.log(start + 1))
        if not any("Bribe" in line.text for line in lines):
            return known_to_blue(held, seed + 1)
        sheets = [blue.explain(line.n) for line in lines if line.event]
        events = [{**(line.event or {}), "time": ""} for line in lines]
        return events, [(sheet.odds, sheet.table) for sheet in sheets], blue.decks()

    assert known_to_blue("Ambush", 0) == known_to_blue("Courier", 0)


def test_no_card_is_dealt_to_both_even_by_hand(secretive):
    red, blue, _ = secretive
    add(red, deck_of("Ambush", "Bribe"))
    by_hand(red, "Ambush", secret=True)
    with pytest.raises(Refused, match="cards has 1, apart from those in hands"):
        blue.draw("Test", deck="cards", count=2)
    with pytest.raises(BadInput, match="it is in a hand"):
        by_hand(blue, "Ambush", secret=True)
    blue.answer("fair")
    assert blue.decks()[0].hand == ("Bribe",)
    assert all(map(passes, secretive))


@pytest.mark.parametrize("held", ["Ambush", "Général Hiver"])
def test_a_deck_cannot_lose_a_card_while_any_is_held_whichever_that_is(secretive, run, held):
    red, blue, _ = secretive
    add(red, deck_of("Ambush", "Général Hiver"))
    by_hand(red, held, secret=True)
    with pytest.raises(Refused, match="in someone's hand, so it cannot lose any"):
        add(blue, deck_of("Ambush", "Cavalry"))
    with pytest.raises(Refused, match="in someone's hand"):
        blue.remove_deck("cards")
    add(blue, deck_of("Ambush", "Général Hiver", "Cavalry"))
    assert "secrets" in run("export", "fog", "--as", "red", "-o", "red.jsonl").out
    assert "secrets" not in run("export", "fog", "-o", "open.jsonl").out
    red.move_card("discard", held.replace("é", "e"))
    blue.remove_deck("cards")
    assert all(map(passes, secretive))


def test_a_witness_signs_for_a_draw_that_it_cannot_see(secretive):
    red, blue, _ = secretive
    add(red, EVENTS)
    witness = blue.witness()
    witness.step()
    for seat in (red, blue, red):
        assert seat.draw("Test", deck="events", secret=True).waiting.kind == "witness"
        witness.step()
    assert (len(red.decks()[0].hand), red.waiting) == (2, None)
    assert all(map(passes, secretive))


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_no_card_is_lost_or_doubled_and_every_audit_passes(
    store, monkeypatch, seed
):
    check_signatures_quickly(monkeypatch)
    random = Random(seed)
    anyone = store.new("journal", "j", seed=seed, settings={"sides": "red,blue"})
    seats = [anyone.seen_by(side) for side in ("red", "blue", "umpire")]
    marks = [add(anyone, EVENTS).head]
    for step in range(70):
        seat, card, move = random.choice(seats), random.choice([*ALL_EVENTS]), random.random()
        if step == 55:
            seats[0].order("end")
        with suppress(DecklogError):
            if move < 0.5:
                how = {"secret": move < 0.3, "dice": random.choice(["fair", "table"])}
                seat.draw("Test", deck="events", count=random.randint(1, 2), **how)
            elif move < 0.9:
                seat.move_card(random.choice(["play", "discard", "return", "shuffle"]), card)
            elif move < 0.95:
                seats[2].retype(card)
            elif step < 55:
                seats[2].rewind(random.choice(marks), "Again")
        while anyone.waiting:
            with suppress(BadInput):
                seats[2].answer(random.choice([*ALL_EVENTS, "fair"]))
        marks.append(anyone.head)
        count = anyone.decks()[0]
        out = Counter(count.discards + sum((each.decks()[0].hand for each in seats), ()))
        assert (out <= ALL_EVENTS, out.total() + count.left) == (True, 6)
        assert {each.decks()[0].but(hand=()) == count for each in seats} == {True}
        if step in (54, 69):
            assert all(map(passes, (*seats, anyone)))
            assert all(each.story().chapters for each in (*seats, anyone))
    for line in seats[0].log():
        assert not line.event or seats[0].explain(line.n).sound


def test_a_hand_that_was_once_opened_and_has_changed_since_is_not_accused(store):
    """An invasion opens the defender's secrets at each meeting."""
    umpire = store.new("hastings", "1066", seed=7, side="umpire")
    defender, invader = umpire.seen_by("defender"), umpire.seen_by("invader")
    add(defender, deck_of("Ambush", "Bribe", "Courier"))
    by_hand(defender, "Ambush", "Bribe", secret=True)
    while not any(line.kind == "lanes.opened" for line in umpire.play(orders=1).lines):
        pass
    assert not umpire.finished
    defender.move_card("return", "Ambush")
    by_hand(defender, "Courier", secret=True)
    defender.move_card("return", "Bribe")
    defender.move_card("play", "Courier")
    invader.remove_deck("cards")
    assert passes(invader)
