from random import Random

import pytest

import decklog
from decklog import DecklogError
from decklog.domain.schema import plain
from decklog.domain.systems.approaches.model import Hidden
from tests.approaches.board import APPROACHES, Board, under, vessel
from tests.audit.forgery import Forgery

BOATS = ("U-47", "U-99", "U-100")
SQUARES = [f"{x}-{y}" for x in (9, 13, 17) for y in (4, 9, 13, 18)]
LETTERS = list("ABCDEFGHIJKL")


def ambush(store, name, cards, seed=1):
    axis = store.new("western-approaches", name, seed=seed, side="axis", settings={"turns": 6})
    axis.order("lay", at=SQUARES)
    for boat, card in zip(BOATS, cards, strict=True):
        axis.order("hide", vessel=boat, card=card)
    axis.order("ready")
    return axis.seen_by("allies"), axis


def all_that_is_shown(allies, probes):
    def refusal(order):
        with pytest.raises(DecklogError) as refused:
            allies.order(order)
        return str(refused.value)

    def untimed(line):
        return line.n, line.lane, line.text, {**(line.event or {}), "time": ""}

    now = allies.at()
    lines = [untimed(line) for line in allies.log(2)]
    return (
        now.state,
        allies.orders(),
        now.svg(),
        now.sheets,
        now.score,
        allies.head,
        lines,
        [*map(refusal, probes)],
    )


@pytest.mark.parametrize("seed", range(3))
def test_games_that_differ_only_under_unrevealed_cards_look_the_same_to_the_defender(store, seed):
    """The same orders go to both, up to the moment that a card which differs is settled."""
    random = Random(seed)
    under_cards = [random.sample(LETTERS, 3) for _ in range(2)]
    games = [
        ambush(store, name, cards, seed) for name, cards in zip("ab", under_cards, strict=True)
    ]
    differing = {
        card for pair in zip(*under_cards, strict=True) if pair[0] != pair[1] for card in pair
    }
    probes = [
        *(
            {"kind": "fire", "vessel": "Walker", "target": name, "gun": "none"}
            for name in (*BOATS, "A")
        ),
        *({"kind": "search", "vessel": "Puck", "target": card} for card in LETTERS[:4]),
        {"kind": "hide", "vessel": "U-47", "card": "A"},
    ]
    compared = 0
    while not (first := games[0][0]).finished:
        assert all_that_is_shown(first, probes) == all_that_is_shown(games[1][0], probes)
        compared += 1
        if first.at().to_move == ("axis",):
            kinds = {offer.order.kind: offer for offer in games[0][1].orders()}
            order, seat = plain((kinds.get("done") or random.choice([*kinds.values()])).order), 1
        else:
            offer = random.choice(first.orders())
            order, seat = (
                plain(offer.order) | {k: random.choice(v) for k, v in offer.choices.items()},
                0,
            )
        written, _ = (game[seat].order(order) for game in games)
        rolled = [
            x.event["result"] for x in written.lines if x.event.get("rule") == "approaches.sonar"
        ]
        if rolled == ["contact"] and order["target"] in differing:
            break
        if any(boat in games[0][0].at().svg() for boat in BOATS):
            break
    assert compared > 5


def test_the_defenders_automaton_cannot_tell_either(store):
    games = [ambush(store, name, cards) for name, cards in (("a", "ABC"), ("b", "JKL"))]
    orders = [
        [x.text for x in allies.play(orders=8).lines if x.kind == "order.given"]
        for allies, _ in games
    ]
    assert orders[0] == orders[1]


def test_the_attackers_automaton_moves_its_decoys_just_as_it_moves_its_boats(store):
    drifts = []
    for name, cards in (("a", "ABC"), ("b", "JKL")):
        allies, axis = ambush(store, name, cards)
        allies.order("steam")
        drifts.append([x.text for x in axis.play(orders=2, side="axis").lines])
    assert drifts[0] == drifts[1]
    assert "Cards move" in drifts[0][1]


def test_the_defenders_export_verifies_sealed_and_later_in_full_against_the_same_links(
    store, elsewhere
):
    allies, _ = ambush(store, "wa", "ABC")
    allies.play(orders=10)
    receipt, sealed = allies.receipt(), Forgery(allies.export("during"))
    verdict = decklog.verify("during", receipt)
    assert (verdict.ok, verdict.sealed) == (True, 6)
    elsewhere.import_log("during", "wa")
    copy = elsewhere.open("wa", "allies")
    assert (copy.at().state, copy.at().svg()) == (allies.at().state, allies.at().svg())
    assert copy.seen_by("umpire").at().state["hidden"] == []

    allies.play()
    log = Forgery(allies.export("after"))
    verdict = decklog.verify("after", receipt)
    assert (verdict.ok, verdict.sealed, verdict.not_rerun) == (True, 0, 0)
    assert [e["link"] for e in log.entries[: len(sealed.entries)]] == [
        e["link"] for e in sealed.entries
    ]
    assert len(elsewhere.import_log("after", "wa").seen_by("axis").at(11).state["hidden"]) == 3

    assigned = log.find("approaches.assigned")
    assigned["event"]["hidden"]["card"] = log.entries[assigned["n"] - 2]["event"]["order"][
        "card"
    ] = "L"
    assert assigned["n"] in log.problems()
    assert log.relink().problems()
    assert "rewritten" in log.problems(receipt)[len(sealed.entries)]


def test_hidden_things_are_dealt_afresh_in_keeping_with_the_view():
    cards = [
        under("A", 12, 10),
        under("B", 30, 10, "S-1", "s-boot", False),
        under("C", 12, 12, "U-1"),
    ]
    board = Board(vessel("Eyes", "sloop", 10, 10), cards=cards, spotting=3).order(
        "spot", vessel="Eyes"
    )
    deals = {
        APPROACHES.deal(board.state.but(hidden=()), "allies", Random(n)).hidden for n in range(20)
    }
    assert deals == {(Hidden("S-1", "B", False), Hidden("U-1", card, True)) for card in "AC"}
