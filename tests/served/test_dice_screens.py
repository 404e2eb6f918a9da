from decklog.session.session import session_of
from tests.console.visitor import Visitor


def visiting(store, campaign, **parts):
    visitor = Visitor(store)
    visitor.go(visitor.workspace.adopt(session_of(campaign)), **parts)
    return visitor


def test_a_player_rolls_audits_and_branches_onto_his_own_computer(store, elsewhere, start):
    game = store.new("coronel", "game")
    visitor = visiting(elsewhere, start().seat(game, "british"), screen="dice")
    visitor.press("d6")
    assert game.rolls()[-1].text in visitor.later("dice.recent").text
    visitor.press("Proof")
    assert "passes its audit" in visitor.later("proof.audit").text
    assert not {"Take it over", "Carry them out"} & {*visitor.labels}
    visitor.press("Replay")
    visitor.act("what_if.branch", {"name": "mine"})
    assert str(visitor.address) == "?campaign=mine&seat=british"
    assert elsewhere.open("mine").about.parent.campaign == game.about.id


def test_a_spectator_is_offered_nothing_that_writes(store, elsewhere, start):
    game = store.new("journal", "game")
    game.add_pack(0)
    n = game.roll("d6", "Fog").n
    visitor = visiting(elsewhere, start().seat(game, "spectator"), screen="dice")
    assert not visitor.page.select("[data-act]") + visitor.later("dice.recent").select("button")
    visitor.go(explain=n)
    assert not visitor.later("disputes.sheet").select("form")
