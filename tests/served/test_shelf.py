"""A distant player's tables, decks and hand."""

import httpx

from tests.earlier import passes
from tests.shelf.things import EVENTS, WEATHER, add, table


def test_a_player_adds_and_uses_them_and_sees_only_their_own_hand(store, server):
    game = store.new("journal", "j", settings={"sides": "red,blue"})
    red, blue = server.seat(game, "red"), server.seat(game, "blue")
    long = [table(f"long {n}", "d99", *((i, i, "x" * 9_000) for i in range(1, 100))) for n in "ab"]
    add(red, WEATHER, *long)
    add(red, EVENTS)
    assert blue.roll("weather", "Dawn").result in ("Gale", "Fair", "Fog")
    held = red.draw("Plot", deck="events", secret=True).card

    def get(route, side):
        headers = {"Authorization": f"Bearer {game.invite(side)}"}
        return httpx.get(
            f"{server.url}/v1/campaigns/{game.about.id}/{route}", headers=headers
        ).json()

    count = {"name": "events", "cards": 6, "left": 5, "held": {"red": 1}}
    assert (get("decks", "blue"), get("decks", "red")) == ([count], [count | {"hand": [held]}])
    assert get("tables", "spectator")[0]["rows"][0] == {"low": 2, "high": 4, "text": "Gale"}
    red.move_card("play", held)
    assert blue.decks()[0].discards == (held,)
    assert passes(blue)
