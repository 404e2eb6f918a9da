import pytest

from decklog import Refused
from decklog.domain.schema import plain
from tests.invasion.realm import INVASION, Realm


def closing(army="80 heavy infantry", defenders=None, **keys):
    """The army marches on the capital at the first meeting, until it meets someone."""
    realm = Realm(army, defenders or {"Ford": "60 heavy infantry"}, **keys).ashore()
    return realm.order("march", column="Army", to="Capital").order("ready").order("ready")


def by_dice(realm, script):
    return realm.order("fight", side="invader").order("fight", script, side="defender")


def test_columns_halt_and_fight_when_they_come_within_five_miles():
    realm = closing()
    assert (realm.state.now.stage, realm.state.now.day, realm.east("Army")) == ("battle", 3, 25)


def test_columns_that_would_pass_each_other_in_one_day_meet_part_way():
    realm = Realm("10 light cavalry", {"Ford": "10 light cavalry"}).between()
    realm.order("march", column="Army", to="Ford")
    realm.order("march", side="defender", column="Ford", to="Beach").meet(3)
    assert (realm.east("Army"), realm.east("Ford")) == (12.5, 17.5)


@pytest.mark.parametrize(("wait", "meet"), [(0, True), (2, False)])
def test_columns_whose_paths_cross_meet_only_if_they_are_there_together(wait, meet):
    realm = Realm("10 light cavalry", {"North": "10 light cavalry"}, measure="airline").between()
    realm.order("march", column="Army", to="Capital").after(0)
    realm.order("march", side="defender", column="North", to="Moor", wait=wait)
    assert (realm.meet(6).state.now.stage == "battle") == meet


def test_those_who_are_not_in_contact_march_on_for_all_the_days():
    realm = Realm(defenders={"Ford": "10 light infantry", "Far": "10 heavy infantry"}).between()
    realm.order("march", column="Army", to="Capital")
    realm.order("march", side="defender", column="Far", to="Capital").meet(7)
    assert (realm.east("Army"), realm.east("Far")) == (25, 300 - 72)


def test_both_sides_survivors_are_typed_in_by_type():
    realm = closing().order("survivors", side="invader", troops="70 heavy infantry")
    assert realm.game.to_move()[0] == "defender"
    with pytest.raises(Refused, match="That is 61 heavy infantry, but only 60 fought"):
        realm.order("survivors", side="defender", troops="61 heavy infantry")
    with pytest.raises(Refused, match="Survivors have been typed in"):
        realm.order("fight", side="defender")
    realm.order("survivors", side="defender", troops="none")
    assert realm.state.now.lost == {
        "invader": {"heavy-infantry": 10},
        "defender": {"heavy-infantry": 60},
    }
    assert realm.state.of("defender") == []


def test_the_sides_must_agree_on_who_won():
    realm = closing().order("survivors", side="invader", troops="all", winner="invader")
    with pytest.raises(Refused, match="The other side says that the invader won"):
        realm.order("survivors", side="defender", troops="all", winner="defender")
    realm.order("survivors", side="invader", troops="all", winner="defender")
    realm.order("survivors", side="defender", troops="all")
    assert realm.last.facts[1].winner == "defender"


def test_losses_are_shared_among_the_forces_that_fought():
    realm = Realm("80 heavy infantry", {"Ford": "60 heavy infantry"}).ashore()
    realm.order("march", column="Army", to="Ford").order("ready")
    realm.order("split", column="Ford", troops="20 heavy infantry", name="Fyrd").order("ready")
    realm.order("survivors", side="invader", troops="all")
    realm.order("survivors", side="defender", troops="30 heavy infantry")
    assert [force.troops["heavy-infantry"] for force in realm.state.of("defender")] == [20, 10]


def test_a_quick_battle_needs_both_sides_and_goes_by_numbers_types_and_dice():
    realm = closing().order("fight", side="invader")
    assert realm.state.now.stage == "battle"
    realm.order("fight", "3 4, 3 4", side="defender")
    # 80 x 3 x 10 against 60 x 3 x 10: the loser loses half, and the winner 30% x 3/4.
    assert realm.state.now.lost == {
        "invader": {"heavy-infantry": 18},
        "defender": {"heavy-infantry": 30},
    }
    assert by_dice(closing("50 heavy cavalry"), "3 4, 3 4").last.facts[0].winner == "invader"
    assert by_dice(closing("50 light cavalry"), "3 4, 3 4").last.facts[0].winner == "defender"


def test_at_three_to_one_the_loser_is_destroyed():
    assert by_dice(closing(), "6 6, 1 1").state.of("defender") == []


def test_walls_add_half_and_the_winner_of_a_battle_for_the_capital_takes_it():
    def storm(script):
        return by_dice(closing(defenders={"Capital": "60 heavy infantry"}), script).state.now.holder

    assert (storm("3 4, 3 4"), storm("4 5, 3 4")) == ("defender", "invader")


def test_the_beaten_have_two_days_to_get_away():
    realm = by_dice(closing(), "3 4, 3 4").order("adjourn")
    assert realm.after(2).state.now.stage == "between"
    assert realm.meet(1).state.now.stage == "battle"


def test_whoever_holds_the_capital_at_the_end_wins():
    def outcome(days):
        realm = Realm("10 light cavalry", house={"meetings": 2}).between()
        return INVASION.score(
            realm.order("march", column="Army", to="Capital").after(days).state
        ).outcome

    assert (outcome(4), outcome(5)) == ("defender", "invader")


def test_the_capital_can_be_retaken_and_a_side_with_no_men_has_lost():
    realm = Realm("10 light cavalry").between().order("march", column="Army", to="Far").after(4)
    realm.order("march", column="Army", to="Capital").after(1).order(
        "march", column="Army", to="Far"
    )
    assert realm.state.now.holder == "invader"
    realm.order("march", side="defender", column="North", to="Capital").after(9)
    assert realm.state.now.holder == "defender"
    stormed = by_dice(closing(defenders={"Capital": "1 light infantry"}), "3 4, 3 4")
    assert stormed.state.now.winner == "invader"


def test_a_side_may_concede():
    assert Realm().between().order("concede", side="defender").state.now.winner == "invader"


def test_an_opposed_landing_is_fought_with_the_landing_rules_and_the_survivors_march_inland(store):
    campaign = store.new("hastings", "h", seed=4, side="umpire")
    for kind, fields in (
        ("declare", {"cause": "A claim"}),
        ("embark", {"garrison": "Saint-Valery-sur-Somme"}),
        ("sail", {"beach": "New Romney"}),
        ("land", {}),
    ):
        campaign.order(kind, **fields)
    landed = next(f for f in campaign.at().state["forces"] if f["name"] == "Army")["troops"]
    for side in ("invader", "defender"):
        store.open("h", side).order("fight", by="landing")
    assert sum(u["men"] for u in campaign.at().state["battle"]["units"] if u.get("ship")) == sum(
        landed.values()
    )
    while "battle" in campaign.at().state:
        written = campaign.play(orders=1)
    ended = next(line.n for line in written.lines if line.kind == "landing.ended")
    survivors = sum(
        u["men"] for u in campaign.at(ended).state["battle"]["units"] if u["side"] == "invader"
    )
    army = next(f for f in campaign.at().state["forces"] if f["name"] == "Army")
    assert 0 < sum(army["troops"].values()) == survivors < sum(landed.values())
    assert (
        "Army is to march to Canterbury"
        in campaign.order("march", column="Army", to="Canterbury").lines[-1].text
    )
    assert campaign.verify().not_rerun == 0


def test_the_landing_rules_are_only_for_a_beach():
    with pytest.raises(Refused, match="only for a landing"):
        closing().order("fight", by="landing")


def test_the_automaton_lands_clear_of_garrisons_and_the_defender_gathers_at_the_capital():
    realm = Realm(defenders={"Ford": "60 heavy infantry"}).order("embark", garrison="Home")
    assert realm.order("embark", garrison="Haven").decision().beach == "Beach"
    realm = Realm().ashore()
    assert plain(realm.decision()) == {"kind": "march", "column": "Army", "to": "Capital"}
    assert plain(realm.order("ready").decision()) == {
        "kind": "march",
        "column": "North",
        "to": "Capital",
    }


def test_men_who_never_leave_their_ships_in_a_failed_landing_stay_at_sea():
    realm = Realm(defenders={"Beach": "10 light infantry"}).ashore()
    realm.order("fight", side="invader", by="landing").order("fight", side="defender")
    for _ in range(16):
        realm.order("done")
    assert realm.state.now.at_sea == {"heavy-infantry": 80, "light-cavalry": 20}
    assert [force.name for force in realm.state.of("invader")] == ["Haven"]


def test_marching_through_an_empty_capital_takes_it():
    realm = Realm("10 light cavalry").between().order("march", column="Army", to="Far").meet(5)
    assert (realm.east("Army"), realm.state.now.holder) == (135, "invader")
