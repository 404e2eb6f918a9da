"""The stories of a short battle between automata, and of small ones with typed dice."""

from fractions import Fraction

import pytest

import decklog


@pytest.fixture(scope="module")
def battle(tmp_path_factory):
    with decklog.connect(tmp_path_factory.mktemp("story") / "club.db") as store:
        game = store.new("western-approaches", "battle", seed=1, settings={"turns": 6})
        game.play()
        yield game


def sentences(game, side):
    return [each for c in game.seen_by(side).story().chapters for each in c.sentences()]


def test_only_those_who_knew_are_told_where_the_boats_lay(battle):
    def mentions(side):
        opening = battle.seen_by(side).story().chapters[0].sentences()
        return any("yards ahead" in each.text for each in opening)

    assert (mentions("allies"), mentions("axis"), mentions("umpire")) == (False, True, True)


def test_a_sinking_cites_the_launch_and_the_harm_and_credits_the_boat(battle):
    umpire = battle.seen_by("umpire")
    told = next(each for each in sentences(battle, "allies") if each.losses)
    events = [next(umpire.log(n, n)).event for n in told.entries]
    (launch,) = {e["vessel"]["name"] for e in events if e["kind"] == "approaches.launched"}
    (victim,) = {e["vessel"]["name"] for e in events if e["kind"] == "approaches.harmed"}
    assert [(loss.unit, loss.by) for loss in told.losses] == [(victim, (launch,))]


VESSELS = [
    {"name": "Erodona", "class": "tanker", "at": [1, 10]},
    {"name": "Puck", "class": "freighter", "at": [1, 8]},
    {"name": "Aubretia", "class": "corvette", "at": [6, 14]},
    {"name": "U-47", "class": "submarine", "side": "axis"},
]


class Night:
    """A small battle with typed dice. U-47 is under card A, and B is a decoy."""

    def __init__(self, store, lair, vessels=VESSELS):
        settings = {"vessels": vessels, "cards": 2, "visibility": 20}
        store.new("western-approaches", "night", dice="table", settings=settings)
        self.seats = {seat: store.open("night", seat) for seat in ("allies", "axis")}
        self.order("axis", "lay", at=[lair, "8-15"])
        self.order("axis", "hide", vessel="U-47", card="A")
        self.order("axis", "ready", "1")

    def order(self, side, kind, script="", **fields):
        self.seats[side].order(kind, **fields)
        for faces in filter(None, script.split(",")):
            waiting = self.seats[side].waiting
            self.seats[waiting.side].answer(*map(int, faces.split()))
        assert not self.seats[side].waiting

    def to_activations(self, first):
        self.order("allies", "steam")
        self.order("axis", "ready", "6, 1" if first == "allies" else "1, 6")

    def telling(self, words, seat="allies"):
        chapters = self.seats[seat].story().chapters
        return [each for chapter in chapters for each in chapter.sentences() if words in each.text]

    def text(self, words, seat="allies"):
        return [each.text for each in self.telling(words, seat)]


def test_only_the_attacker_knows_where_she_lay_and_that_the_asdic_missed_her(store):
    night = Night(store, "9-14")
    night.to_activations("allies")
    night.order("allies", "search", "3", vessel="Aubretia", target="A")
    known = ["U-47 lay in wait, somewhere among two possible contacts."]
    assert night.text("U-47") == known
    assert night.text("U-47", "axis") == [
        *known,
        "Unknown to the convoy, U-47 was 4,000 yards out on the port bow.",
        "Aubretia had searched the very water where U-47 lay hidden, and got no echo.",
    ]


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("B", "Aubretia tried a contact with ASDIC, and it proved false."),
        (
            "A",
            "On the first turn Aubretia got a true echo: it was U-47 at periscope depth, "
            "3,000 yards out on the convoy's port bow.",
        ),
    ],
)
def test_a_search_is_told_by_what_it_found(store, target, text):
    night = Night(store, "9-14")
    night.to_activations("allies")
    night.order("allies", "search", "4", vessel="Aubretia", target=target)
    assert night.text("Aubretia")[1:] == [text]


def test_a_salvo_that_strikes_at_once_is_one_sentence_with_its_odds(store):
    night = Night(store, "8-10")
    night.to_activations("axis")
    night.order("axis", "torpedo", vessel="U-47", direction="W", count=2)
    night.order("axis", "done")
    night.order("allies", "done", "1, 6, 6 1, 1")
    (sinking,) = night.telling("Erodona")
    assert sinking.text == "She fired two torpedoes; one struck the tanker Erodona and sank her."
    assert [(loss.unit, loss.by) for loss in sinking.losses] == [("Erodona", ("U-47",))]
    assert sinking.odds.chance == Fraction(1, 6) * Fraction(15, 36)
    assert night.seats["allies"].story().chapters[-1].title == "U-47 sinks Erodona"


def test_a_torpedo_that_runs_on_is_traced_to_the_boat_that_fired_it(store):
    night = Night(store, "14-10")
    night.to_activations("axis")
    night.order("axis", "torpedo", vessel="U-47", direction="W", count=1)
    night.order("axis", "done")
    night.order("allies", "done", "1")
    night.to_activations("axis")
    night.order("axis", "done")
    night.order("allies", "done", "6, 6 1, 1")
    assert night.text("torpedo")[:2] == [
        "She fired a torpedo.",
        "On the next turn a torpedo from U-47, after a run of 4,500 yards, found the tanker "
        "Erodona and sank her.",
    ]


def test_a_change_of_lead_is_given_as_two_percentages(store):
    erodona, puck, aubretia, boat = VESSELS
    stork = {"name": "Stork", "class": "sloop", "at": [0, 22]}
    night = Night(store, "8-10", [erodona, puck | {"at": [35, 2]}, aubretia, stork, boat])
    night.to_activations("axis")
    night.order("axis", "torpedo", vessel="U-47", direction="W", count=2)
    night.order("axis", "done")
    night.order("allies", "done", "1, 6, 6 1, 1", all=True)
    assert night.text("ahead as") == [
        "That put the Axis ahead as things stand, with 100 per cent of their task done, "
        "against 50 per cent."
    ]
