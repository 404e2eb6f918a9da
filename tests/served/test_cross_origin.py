"""Another site's page may use the API with a token, and never with a cookie."""

ALLOWS = "access-control-allow-origin"
FROM_A_FILE = {"Origin": "null"}


def test_only_a_bearer_request_to_the_api_can_be_read_from_elsewhere(store, start):
    game, server = store.new("journal", "club"), start()
    token = game.invite("player")
    seat = game.seats()[0].id
    with server.http(token) as bearer, server.http("dk_1") as false, server.http(None) as other:
        route = f"/campaigns/{bearer.get('/campaigns').json()[0]['key']}"
        asking = FROM_A_FILE | {"Access-Control-Request-Method": "POST"}
        cookie = FROM_A_FILE | {"Cookie": f"decklog-seat-{seat}={token}", "Decklog-Seat": seat}
        answers = [
            preflight := other.options(f"{route}/commands", headers=asking),
            bearer.get(route, headers=FROM_A_FILE),
            bearer.post(f"{route}/commands", headers=FROM_A_FILE, json={}),
            false.get(route, headers=FROM_A_FILE),
            other.get(route, headers=cookie),
            bearer.get(server.url, headers=FROM_A_FILE),
        ]
        assert ALLOWS not in other.options(f"{server.url}/console", headers=asking).headers
    assert [(each.status_code, each.headers.get(ALLOWS)) for each in answers] == [
        (204, "*"),
        (200, "*"),
        (400, "*"),
        (401, "*"),
        (200, None),
        (200, None),
    ]
    assert "decklog-seat" not in preflight.headers["access-control-allow-headers"].lower()
    assert not any("access-control-allow-credentials" in each.headers for each in answers)
