import decklog
from tests.importers.saving import saved


def test_a_rosters_rows_are_chosen_and_deployed_for_a_server(store, start):
    roster = saved("r.csv", [["Unit", "Corps"], ["Guards", "I"], ["Hussars", "II"]])
    with decklog.connect(start().url, store.invite_organiser("Cat")) as club:
        counters = (
            club.new("journal", "j", roster=roster, where={"Corps": "II"}).at().state["counters"]
        )
    assert [(counter["name"], counter["at"]) for counter in counters] == [("Hussars", "G4")]
