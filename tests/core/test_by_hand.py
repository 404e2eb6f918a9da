"""Orders out of turn, and changes by hand, shown on a game of three sides with secret purses."""

from pathlib import Path

import pytest

import decklog
from decklog.api import store as store_module
from decklog.domain import kit
from decklog.domain.chance.dice import Total
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Scene, Sheet
from decklog.domain.system import Scenario
from decklog.service import news
from decklog.session import exports
from tests.audit.forgery import Forgery
from tests.console.visitor import Visitor
from tests.served import servers
from tests.toys import scenario_file, with_toys

SIDES = ("red", "blue", "green")
SEATS = (*SIDES, "umpire", "player")
DIE = Total("league.die", 1, 6)
OMEN = Total("league.omen", 1, 6)
OMEN.always_fair = True


class Realm(Frozen):
    scenario: Scenario
    purses: dict[str, int] = {}
    weather: int = 0
    done: tuple[str, ...] = ()
    absent: tuple[str, ...] = ("grey",)
    outcome: str | None = None


class Paid(kit.GameFact, tag="league.paid"):
    wording = "{to} gets {coins}."
    to: str
    coins: int

    def apply(self, state):
        purse = state.purses.get(self.to, 0) + self.coins
        return state.but(purses=state.purses | {self.to: purse})


class WeatherSet(kit.Update, tag="league.weather"):
    weather: int


class Finished(kit.Update, tag="league.finished"):
    done: tuple[str, ...]


class Left(kit.Update, tag="league.left"):
    absent: tuple[str, ...]


class Ended(kit.Update, tag="league.ended"):
    outcome: str


class Begin(kit.GameOrder, tag="begin"):
    def carry_out(self, side, table):
        table.roll(OMEN, "The omen", lane="umpire")
        table.declare(WeatherSet(*table.faces(DIE, "The weather")))


class Done(kit.GameOrder, tag="done"):
    """The last side to finish has a coin paid into every lane."""

    secret = True

    def carry_out(self, side, table):
        table.declare(Finished((*table.state.done, side)))
        if not League().to_move(table.state):
            for seat in ("umpire", *SIDES):
                table.declare(Paid(seat, 1), lane=seat)
            table.declare(Finished(()))


class Adjust(kit.GameOrder, tag="adjust"):
    """Changes a purse. Only spending needs no consent."""

    wording = "adjust the purse of {purse} by {by}"
    secret = umpire_may = True
    by: int
    reason: str = ""
    purse: str = ""

    @classmethod
    def candidates(cls, view, side):
        yield cls.candidate(by=1, reason="A gift")

    def check(self, view, side):
        purse = self.purse or side
        if side not in (purse, "umpire"):
            raise Refused("That purse is not yours.")
        if not 0 <= view.purses.get(purse, 0) + self.by <= 10:
            raise Refused(f"The purse holds {view.purses.get(purse, 0)}.")
        return self.but(purse=purse)

    def by_hand(self, view, side):
        return kit.ByHand(self.reason, needs_consent=self.by > 0)

    def carry_out(self, side, table):
        table.declare(Paid(self.purse, self.by), lane=self.purse)


class Storm(kit.GameOrder, tag="storm"):
    """Throws for the weather again."""

    reason: str = "It is winter"

    def by_hand(self, view, side):
        return kit.ByHand(self.reason, needs_consent=True)

    def carry_out(self, side, table):
        table.roll(OMEN, "The omen", lane="umpire")
        table.declare(WeatherSet(table.roll(DIE, "The weather")))


class Resign(kit.GameOrder, tag="resign"):
    def carry_out(self, side, table):
        table.declare(Left((*table.state.absent, side)))
        if len(table.state.absent) == len(SIDES) + 1:
            table.declare(Ended(side))


def yet_to_finish(view):
    return tuple(side for side in SIDES if side not in (*view.done, *view.absent))


class League(kit.Rulebook[Scenario, Realm]):
    name = "league"
    sequence = (
        kit.Step("opening", "before the weather is known", "red", (Begin,)),
        kit.Step("orders", "once play has begun", yet_to_finish, (Done,)),
    )
    at_any_time = (Adjust, Storm, Resign)
    sealed_orders_show = True

    def sides(self, scenario):
        return (*SIDES, "grey")

    def phase(self, view):
        return "orders" if view.weather else "opening"

    def opening_order(self, view):
        return Begin()

    def absent_sides(self, view):
        return view.absent

    def keeps_secrets(self, view):
        return True

    def situation(self, view):
        return "The league meets."

    def scene(self, view):
        return Scene(10, 10, (), ())

    def sheets(self, view):
        rows = tuple((seat, str(view.purses.get(seat, 0))) for seat in SEATS)
        return [Sheet("Purses", ("Seat", "Coins"), rows)]


SYSTEMS = with_toys(league=League)


@pytest.fixture
def store(monkeypatch):
    for module in (store_module, exports):
        monkeypatch.setattr(module, "installed", lambda: SYSTEMS)
    with decklog.connect() as store:
        yield store


@pytest.fixture
def begin(store, tmp_path):
    """Starts the game, and gives each seat's handle. Afterwards, every export must be sound."""
    seats = {}

    def begin(dice="fair"):
        store.new(scenario_file(tmp_path, "league"), "lg", dice=dice)
        seats.update({seat: store.open("lg", seat) for seat in (*SIDES, "grey", "umpire")})
        seats["player"] = store.open("lg")
        return seats

    yield begin
    for seat, handle in seats.items():
        assert decklog.verify(handle.export(f"{seat}.jsonl")).problems == (), seat
        assert handle.at().proposal == seats["umpire"].at().proposal


@pytest.fixture
def seats(begin):
    return begin()


def kinds(handle):
    return [offer.order.kind for offer in handle.orders()]


def purses(handle):
    return handle.at().state["purses"]


def ask_for_coins(seats, by=5):
    return seats["red"].order("adjust", by=by, reason="A legacy")


# Orders out of turn


def test_a_side_that_is_not_to_move_has_only_the_orders_for_any_time(store, seats, run):
    assert kinds(seats["red"]) == ["done", "adjust", "storm", "resign"]
    seats["red"].order("done")
    assert kinds(seats["red"]) == ["adjust", "storm", "resign"]
    with pytest.raises(Refused, match="It is the turn of blue or green, not of red"):
        seats["red"].order("done")
    shown = run("show", "lg", "--as", "red").out
    assert "It is the turn of blue or green.\nAt any time: adjust, storm, resign." in shown
    assert "Next:" not in shown
    assert "not your move" in run("orders", "lg", "--as", "red").out
    visitor = Visitor(store, "lg", "red")
    assert "Waiting for Blue and Green." in visitor.text
    assert {"Adjust", "Storm", "Resign"} <= set(visitor.labels)
    seats["red"].order("resign")
    assert seats["blue"].at().state["absent"] == ["grey", "red"]


def test_no_order_is_given_during_a_pause_or_after_the_end(begin):
    seats = begin("table")
    assert kinds(seats["blue"]) == kinds(seats["umpire"]) == []
    with pytest.raises(Refused, match="still waiting"):
        seats["blue"].order("resign")
    seats["blue"].answer(3)
    for side in SIDES:
        seats[side].order("resign")
    assert kinds(seats["umpire"]) == []
    with pytest.raises(Refused, match="has ended"):
        seats["umpire"].order("adjust", by=1, reason="Late")


@pytest.mark.parametrize(
    ("finished", "offered"),
    [((), ["adjust"]), (("red", "blue"), ["done", "storm", "resign", "adjust"])],
)
def test_the_umpire_gives_an_order_in_his_own_name_and_lane(seats, finished, offered):
    for side in finished:
        seats[side].order("done")
    assert kinds(seats["umpire"]) == offered
    given = seats["umpire"].order("adjust", purse="blue", by=4, reason="A prize").lines[0]
    assert (given.event["by"], given.lane) == ("umpire", "umpire")
    assert (purses(seats["blue"]), purses(seats["green"])) == ({"blue": 4}, {})


@pytest.mark.parametrize("order", [{"kind": "adjust", "by": 1}, {"kind": "resign"}])
def test_a_player_of_no_side_and_a_dormant_side_give_no_orders(seats, order):
    assert kinds(seats["player"]) == kinds(seats["grey"]) == []
    for seat, why in (("player", "Say whose order"), ("grey", "not in play")):
        for attempt in (seats[seat].order, seats[seat].odds):
            with pytest.raises(Refused, match=why):
                attempt(order)


@pytest.mark.parametrize("seat", ["red", "umpire"])
def test_an_order_out_of_turn_has_odds(seats, seat):
    seats["red"].order("done")
    [change] = seats[seat].odds({"kind": "adjust", "by": 2, "reason": "x"}).changes
    assert (change.of, change.after, change.chance) == (seat, "2", 1)


def test_the_umpires_order_has_a_dispute_sheet_and_a_place_in_the_report(seats, run):
    paid = seats["umpire"].order("adjust", purse="blue", by=4, reason="A prize").head
    assert "adjust the purse of blue by 4" in str(seats["umpire"].explain(paid))
    assert "A prize" not in str(seats["blue"].explain(paid))
    assert run("report", "lg", "--as", "umpire", "-o", "report.html").status == 0
    assert "A prize" in Path("report.html").read_text()


def test_one_order_may_write_in_every_lane(seats):
    for side in SIDES:
        seats[side].order("done")
    assert (purses(seats["red"]), len(purses(seats["umpire"]))) == ({"red": 1}, 4)


# Changes by hand


def test_a_request_outlasts_play_and_is_carried_out_when_all_have_agreed(seats):
    [asked] = ask_for_coins(seats).lines
    assert next(seats["green"].log(asked.n)).text == (
        "A request from the Red side to make a change by hand (adjust the purse of red by 5). "
        "The reason given: A legacy."
    )
    seats["blue"].consent()
    for side in SIDES:
        seats[side].order("done")
    seats["green"].roll("d6", "Anything")
    assert all(seats[seat].at().proposal.endswith("and awaits Green.") for seat in SEATS)
    with pytest.raises(Refused, match="agreed already"):
        seats["blue"].consent()
    n = seats["green"].consent().lines[0].n + 1
    assert (purses(seats["red"]), purses(seats["green"])) == ({"red": 6}, {"green": 1})
    assert {seats[seat].at().proposal for seat in SEATS} == {None}
    assert [seats[seat].verify().by_hand for seat in ("red", "umpire", "blue")] == [(n,), (n,), ()]
    assert (
        f"At entry {n}, the Red side made a change by hand (adjust the purse of red by 5). "
        "The reason given: A legacy."
    ) in seats["red"].verify().remarks


def test_the_umpires_consent_is_enough_and_spending_needs_none_but_is_listed(seats):
    ask_for_coins(seats)
    given = seats["umpire"].consent().lines[1]
    spent = seats["red"].order("adjust", by=-2)
    assert (given.event["by"], given.lane, purses(seats["red"])) == ("red", "red", {"red": 3})
    assert seats["red"].verify().by_hand == (given.n, spent.lines[0].n)


def test_to_give_the_identical_order_is_to_agree(seats):
    ask_for_coins(seats)
    with pytest.raises(Refused, match="needs an answer first"):
        seats["blue"].order("adjust", by=5, reason="A legacy")  # That would be blue's own purse.
    for side in ("blue", "green"):
        seats[side].order("adjust", purse="red", by=5, reason="A legacy")
    assert purses(seats["umpire"]) == {"red": 5}


@pytest.mark.parametrize("seat", ["red", "green", "umpire"])
def test_anyone_may_end_a_request(seats, seat):
    ask_for_coins(seats)
    seats[seat].consent(agree=False)
    with pytest.raises(Refused, match="No correction is waiting"):
        seats["blue"].consent()


def test_a_rewind_ends_a_request_and_does_not_bring_back_its_consent(seats):
    ask_for_coins(seats)
    agreed = seats["umpire"].consent().lines[0].n
    ask_for_coins(seats, by=1)
    seats["umpire"].rewind(agreed, "Too generous")
    assert seats["blue"].at().proposal is None
    assert (ask_for_coins(seats).lines[0].kind, purses(seats["red"])) == ("correction.proposed", {})


def test_a_request_needs_a_reason(seats):
    with pytest.raises(decklog.BadInput, match="The reason is empty"):
        seats["red"].order("adjust", by=5)


def test_an_order_that_has_become_illegal_is_refused_without_telling_its_secrets(seats):
    ask_for_coins(seats)
    seats["umpire"].order("adjust", purse="red", by=7, reason="A prize")
    head = seats["blue"].consent().head
    with pytest.raises(Refused, match=r"can no longer be given\. To clear"):
        seats["green"].consent()
    with pytest.raises(Refused, match="The purse holds 7"):
        seats["umpire"].consent()
    assert seats["umpire"].head == head


def test_the_last_consent_waits_for_a_paused_order(seats):
    ask_for_coins(seats)
    seats["red"].roll("d6", "A secret plot", secret=True, dice="table")
    seats["blue"].consent()
    with pytest.raises(Refused, match=r"^An order is waiting for an answer\. Agree"):
        seats["green"].consent()
    seats["red"].answer(2)
    seats["green"].consent()
    assert purses(seats["red"]) == {"red": 5}


def test_consent_to_a_change_is_not_consent_to_typed_dice(begin):
    seats = begin("fair-only")
    with pytest.raises(Refused, match="usual dice"):
        seats["red"].order("storm", dice="table")
    seats["red"].order("storm")
    seats["blue"].consent()
    thrown = [line for line in seats["green"].consent().lines if line.kind == "dice.rolled"]
    assert [line.event["source"] for line in thrown] == ["fair"]


def test_a_change_that_was_agreed_to_can_have_its_die_retyped(begin):
    seats = begin("table")
    seats["red"].answer(1)
    seats["blue"].order("storm")
    assert seats["umpire"].consent().waiting.side == "blue"
    seats["blue"].answer(2)
    seats["umpire"].retype(5)
    assert seats["green"].at().state["weather"] == 5


def test_an_ordinary_request_lapses_in_every_view_at_a_sealed_order(seats):
    seats["red"].rewind(seats["red"].roll("d6", "x").lines[0].n - 1, "A slip")
    seats["blue"].order("done")
    assert {seats[seat].at().proposal for seat in SEATS} == {None}


def test_the_webhook_tells_of_a_request_once_and_then_of_whose_move_it_is(seats):
    def news_of(act, side):
        view = seats["player"]._session.view
        before = view()
        act()
        return news.whose_move(before, view(), side)

    assert news_of(lambda: ask_for_coins(seats), "red") == (
        "red asks for a change by hand, which waits for the consent of blue and green."
    )
    told = [news_of(lambda side=side: seats[side].order("done"), side) for side in SIDES]
    assert told == ["", "", "your move, red and blue."]


# Forgeries


@pytest.mark.parametrize("reader", SEATS)
@pytest.mark.parametrize(
    "flaw", ["no consent", "a dormant side's", "to typed dice", "another order"]
)
def test_every_seats_audit_faults_an_open_change_that_lacks_consent(seats, reader, flaw):
    seats["red"].order("storm")
    seats["blue"].consent()
    n = seats["green"].consent().lines[0].n + 1
    log = Forgery(seats[reader].export("log.jsonl"))
    request, last = log.find("correction.proposed"), log.find("correction.agreed", by="green")
    if flaw == "no consent":
        last["event"]["kind"] = "correction.declined"
    elif flaw == "a dormant side's":
        last["event"]["by"] = "grey"
    elif flaw == "to typed dice":
        request["event"]["correction"]["reason"] = ""
    else:
        request["event"]["correction"]["order"]["reason"] = "It is spring"
    assert "neither the umpire's word nor the consent" in log.relink().problems()[n]


@pytest.mark.parametrize("reader", ["red", "umpire"])
def test_a_secret_change_without_consent_is_faulted_by_those_who_can_read_it(seats, reader):
    log = Forgery(seats[reader].export("log.jsonl"))
    order = {"kind": "adjust", "by": 5, "reason": "Why not", "purse": "red"}
    n = log.add("order.given", "red", by="red", order=order, version=1)["n"]
    log.add("league.paid", "red", to="red", coins=5, cause=n)
    assert list(log.relink().problems()) == [n]


def test_typed_dice_on_the_strength_of_consent_to_a_change_are_faulted(begin):
    seats = begin("fair-only")
    ask_for_coins(seats)
    n = seats["umpire"].consent().lines[0].n + 1
    log = Forgery(seats["red"].export("log.jsonl"))
    log.entries[n - 1]["event"]["dice"] = "table"
    pause = log.add("order.paused", awaits="red", wants="dice", cause=n)["n"]
    assert "not every side agreed to a typed one" in log.relink().problems()[pause]


# The opening order, and sides that are not in play


def test_the_opening_order_is_given_at_once(seats):
    given = next(line.event for line in seats["blue"].log() if line.kind == "order.given")
    assert (given["by"], given["automaton"], given["order"]) == ("red", True, {"kind": "begin"})
    assert seats["blue"].at().to_move == SIDES


def test_with_table_dice_a_campaign_begins_paused_but_not_for_a_throw_that_is_always_fair(begin):
    seats = begin("table")
    assert "The weather" in seats["blue"].at().waiting.prompt
    seats["blue"].answer(4)
    audit = seats["umpire"].verify()
    assert (audit.fair, audit.typed, seats["red"].at().state["weather"]) == (1, 1, 4)


def test_no_consent_waits_for_a_side_that_has_left_and_it_never_has_authority(seats):
    ask_for_coins(seats)
    seats["blue"].consent()
    seats["green"].order("resign")
    assert seats["red"].to_consent == ("red",)
    with pytest.raises(Refused, match="not in play"):
        seats["green"].consent(agree=False)
    seats["red"].consent()
    seats["blue"].order("resign")
    ask_for_coins(seats, by=1)
    assert purses(seats["red"]) == {"red": 6}
    with pytest.raises(Refused, match="not in play"):
        seats["blue"].rewind(seats["blue"].head - 2, "I would rather not")


# Disputes among three


@pytest.mark.parametrize("secret", [False, True])
def test_only_the_side_whose_entry_is_disputed_may_uphold_the_dispute(seats, secret):
    roll = seats["blue"].roll("d6", "Luck", secret=secret).head
    raised = seats["red"].dispute(roll, "It was cocked").n
    for third in ("green", "grey"):
        with pytest.raises(Refused, match="red may dismiss this dispute, and blue may uphold it"):
            seats[third].ruling(raised, "So it was", upheld=True)
    log = Forgery(seats["green"].export("log.jsonl"))
    n = log.add("dispute.ruled", by="green", dispute=raised, upheld=True, text="So it was")["n"]
    assert list(log.relink().problems()) == [n]
    seats["blue"].ruling(raised, "So it was", upheld=True)
    assert [dispute.ruled_by for dispute in seats["green"].disputes()] == ["blue"]


def test_a_dispute_over_no_other_players_entry_takes_the_umpire(seats):
    raised = seats["red"].dispute(1, "I never agreed to this").n
    with pytest.raises(Refused, match="no other side may uphold it"):
        seats["blue"].ruling(raised, "Nor did I", upheld=True)
    seats["umpire"].ruling(raised, "True", upheld=True)


# From a file, by post and on a server


def test_an_order_takes_keys_from_a_file_but_those_typed_win(seats, run):
    Path("gift.toml").write_text('purse = "blue"\nBy = 9\nreason = 1757-06-18\n')
    command = ("order", "lg", "adjust", "by=2", "--as", "umpire", "--file")
    assert run(*command, "gift.toml", "--odds").status == 0
    given = run(*command, "gift.toml", "--json").json
    assert purses(seats["blue"]) == {"blue": 2}
    assert "1757-06-18" in str(given)
    Path("bad.toml").write_text("purse = blue\n")
    Path("kind.toml").write_text('kind = "storm"\n')
    for name, why in (("bad", "not valid TOML"), ("kind", "is not a key"), ("none", "none.toml")):
        ran = run(*command, f"{name}.toml")
        assert (ran.status, why in ran.err) == (2, True)


def by_post(seats, side):
    """The side's own copy of the game, which writes its commands to a file."""
    with decklog.connect(f"{side}.db") as own:
        own.import_log(seats[side].export(f"to-{side}.jsonl"), "lg")
    return f"--store={side}.db", f"--post=from-{side}.jsonl"


def test_a_change_is_asked_for_and_agreed_to_by_post(seats, run):
    words = ("adjust", "purse=red", "by=5", "reason=A legacy")
    for side, command in (("red", words), ("blue", ()), ("green", words)):
        verb = "order" if command else "consent"
        assert run(*by_post(seats, side), verb, "lg", *command, "--as", side).status == 0
        assert purses(seats["red"]) == {}
        seats["umpire"].receive(f"from-{side}.jsonl", side)
    assert purses(seats["red"]) == {"red": 5}


def test_consent_by_post_is_not_given_to_a_later_request(seats, run):
    ask_for_coins(seats, by=1)
    run(*by_post(seats, "blue"), "consent", "lg", "--as", "blue")
    seats["red"].consent(agree=False)
    ask_for_coins(seats, by=9)
    with pytest.raises(Refused, match="has been replaced"):
        seats["umpire"].receive("from-blue.jsonl", "blue")


def serve_the_league(*arguments):
    store_module.installed = lambda: SYSTEMS
    servers._run(*arguments)


def test_a_change_is_asked_for_and_agreed_to_on_a_server(seats, monkeypatch):
    monkeypatch.setattr(servers, "_run", serve_the_league)
    server = servers.Server()
    try:
        far = {seat: server.seat(seats["umpire"], seat) for seat in (*SIDES, "umpire")}
        far["red"].order("done")
        ask_for_coins(far)
        far["blue"].consent()
        told = far["green"].consent().lines
        assert [line.kind for line in told if line.event] == ["correction.agreed"]
        far["umpire"].order("adjust", purse="red", by=1, reason="A prize")
        assert (purses(far["red"]), kinds(far["umpire"])) == ({"red": 6}, ["adjust"])
        assert all(handle.verify().ok and not handle.at().proposal for handle in far.values())
    finally:
        server.close()
    assert "Traceback" not in server.log()
