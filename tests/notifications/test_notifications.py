"""Who is told whose move it is, and that no message is lost, doubled or made into a mention."""

import subprocess
import sys
import time
from contextlib import ExitStack, closing
from email.utils import formatdate

import pytest
import time_machine

import decklog
from decklog import BadInput, NotFound, Refused
from decklog.server.service import ServerService
from decklog.service import outbox, senders
from tests.console.visitor import Visitor
from tests.notifications.mocks import Mail

YOUR_MOVE = "night: your move, USN."


@pytest.fixture
def night(store):
    """The order `done` from the Japanese makes it the Americans' move."""
    night = store.new("guadalcanal", "night", side="ijn")
    night.order("plot", at="2020", turn=4)
    return night


def sent(store):
    """Waits for the messages, as a program that is ending does."""
    if courier := outbox.Courier._every.get(store._database()):
        courier.finish()


@pytest.mark.parametrize("how", ["python", "command", "console", "file"])
def test_a_hosts_own_move_is_told_with_no_server(store, night, chat, run, how):
    night.add_notification(chat.url)
    if how == "python":
        night.order("done")
    elif how == "command":
        run("order", "night", "done", "--as", "ijn")
    elif how == "console":
        Visitor(store, "night", "ijn").press("Finish plotting")
    else:
        night.by_post("ijn.orders").order("done")
        night.seen_by("usn").receive("ijn.orders", "ijn")
    sent(store)
    assert chat.texts() == [YOUR_MOVE]


def test_a_script_that_closes_nothing_still_sends_its_chat_and_its_mail(night, chat):
    with closing(Mail()) as mail:
        night.set_webhook(chat.url)
        assert night.add_notification(mail.url, "usn").address == "ann@example.org"
        chat.answers.append((429, "0.2"))
        script = "import decklog; decklog.connect().open('night', 'ijn').order('done')"
        subprocess.run([sys.executable, "-c", script], check=True)
        letter = mail.received.get_nowait()
    assert chat.texts() == ["night: your move, usn."] * 2  # As release 0.1.0 worded it.
    assert (letter["To"], letter["Subject"]) == ("ann@example.org", YOUR_MOVE)
    assert (letter.get_content_type(), letter.get_content().strip()) == ("text/plain", YOUR_MOVE)


@pytest.mark.parametrize("kind", ["http", "ntfy"])
def test_a_429_is_tried_again_after_its_retry_after(night, chat, kind):
    night.add_notification(chat.url.replace("http", kind))
    chat.answers.append((429, "0.3"))
    night.order("done")
    refused, taken = chat.next(), chat.next()
    assert (taken.path, taken.body, taken.status) == ("/hook-secret", refused.body, 204)
    assert YOUR_MOVE.encode() in taken.body
    assert taken.time >= refused.time + 0.3


def test_a_retry_after_may_be_a_date_or_nonsense():
    with time_machine.travel(1_000_000, tick=False):
        assert senders._seconds(formatdate(1_000_090, usegmt=True)) == 90
    found = [senders._seconds(text) for text in ("", "soon", "nan", "-5", "1e99")]
    assert found == [None, None, None, 0.1, 86_400]


@pytest.mark.parametrize("answer", [(429, "600"), (503, None)])
def test_what_is_left_unsent_goes_once_when_several_servers_start(
    either, store, night, chat, answer
):
    night.add_notification(chat.url)
    chat.answers.append(answer)
    night.order("done")
    sent(store)
    assert chat.texts() == [YOUR_MOVE]
    assert (night.notifications()[0].unsent, night.notifications()[0].fault) == (
        1,
        f"it answered with status {answer[0]}",
    )
    with time_machine.travel(time.time() + 601), ExitStack() as servers:
        services = [ServerService(servers.enter_context(decklog.connect())) for _ in range(3)]
        for service in services:
            servers.enter_context(closing(service.sweeper)).start()
    assert (chat.texts(), night.notifications()[0][-2:]) == ([YOUR_MOVE], (0, None))


def test_a_message_is_left_to_its_sender_until_that_must_have_died(store, night, chat, monkeypatch):
    box = outbox.Outbox(night._session.log, night.add_notification(chat.url).id)
    with monkeypatch.context() as dying:
        dying.setattr(outbox.Courier, "wake", lambda *_: None)
        dying.setattr(senders, "send", lambda *_, **__: sys.exit())
        night.order("done")
        with pytest.raises(SystemExit):
            box.send_next()
    box.send_next()
    assert chat.texts() == []
    with time_machine.travel(time.time() + outbox.CLAIM):
        store.open("night").note("Any later command sends it.")
        sent(store)
    assert chat.texts() == [YOUR_MOVE]


def test_of_two_that_read_the_same_message_only_one_sends_it(night, chat, monkeypatch):
    monkeypatch.setattr(outbox.Courier, "wake", lambda *_: None)
    which = night.add_notification(chat.url).id
    night.order("done")
    quick, slow = (outbox.Outbox(night._session.log, which) for _ in range(2))
    stale = slow.standing()
    quick.send_next()
    monkeypatch.setattr(slow, "standing", lambda: stale)
    slow.send_next()
    assert chat.texts() == [YOUR_MOVE]


def test_a_backup_keeps_what_is_unsent(store, night, chat, tmp_path):
    night.add_notification(chat.url)
    chat.answers.append((429, "600"))
    night.order("done")
    sent(store)
    with decklog.connect(tmp_path / "restored.db") as restored:
        restored.restore(store.backup("club.backup"))
        assert restored.open("night").notifications() == night.notifications()


def test_a_message_that_is_refused_for_good_holds_up_no_other(store, night, chat, caplog):
    night.add_notification(chat.url)
    chat.answers.append((404, None))
    night.order("done")
    night.undo()
    sent(store)
    assert chat.texts() == [YOUR_MOVE, "night: your move, IJN."]
    assert "was given up, as it answered with status 404" in caplog.text
    assert "hook-secret" not in caplog.text


def test_a_side_hears_only_of_its_own_moves(store, war, chat):
    for side in (None, "fezia", "rusland"):
        war.add_notification(f"{chat.url}/{side}", side)
    war.seen_by("fezia").order("done")
    war.seen_by("rusland").order("done")
    sent(store)
    posts = [chat.next() for _ in range(chat.received.qsize())]
    assert sorted((post.path.split("/")[-1], post.json["content"]) for post in posts) == [
        ("None", "war: your move, Fezia."),
        ("fezia", "war: your move, Fezia."),
        ("rusland", "war: your move, Rusland."),
    ]


def test_twin_campaigns_with_other_secrets_send_the_same(store, chat):
    told = []
    for at in ("2020", "2121"):
        twin = store.new("guadalcanal", "twin", side="ijn")
        twin.add_notification(chat.url)
        twin.order("plot", at=at, turn=4)
        twin.roll("d6", f"A secret at {at}", secret=True, dice="table")
        twin.answer(at[1:2].replace("0", "6"))
        twin.order("done")
        sent(store)
        told.append(chat.texts())
        store.rename("twin", at)
    assert told == [["twin: IJN is typing in a secret throw.", "twin: your move, USN."]] * 2


def test_a_name_cannot_mention_anyone(store, night, chat):
    store.rename("night", "@everyone <@123> <!channel> <@&4>")
    night.add_notification(chat.url)
    night.order("done")
    message = chat.next().json
    assert message["allowed_mentions"] == {"parse": []}
    for text in (message["content"], message["text"]):
        assert "everyone" in text
        assert not [ping for ping in ("@everyone", "<@", "<!") if ping in text]


def test_the_command_adds_lists_tests_and_removes(night, chat, run):
    run("webhook", "night", chat.url)
    listed = run("notify", "night", "--add", f"{chat.url}2", "--side", "USN", "--json").json
    assert [(each["address"], each["side"]) for each in listed] == [
        ("127.0.0.1/…", None),
        ("127.0.0.1/…", "usn"),
    ]
    shown = run("notify", "night", "--test", listed[1]["id"]).out
    assert (chat.next().path, "hook-secret" in shown) == ("/hook-secret2", False)
    chat.answers.append((403, None))
    assert "status 403" in run("notify", "night", "--test", "webhook").err
    run("webhook", "night", "off")
    assert run("notify", "night", "--remove", listed[1]["id"], "--json").json == []


@pytest.mark.parametrize(
    "url",
    [
        "",
        "hunter2",
        "json://127.0.0.1/hunter2",
        "https:///hunter2",
        "http://127.0.0.1:hunter2/",
        "http://127.0.0.1/hunter2 x",
        "ntfy://a:hunter2@127.0.0.1",
        "mailto://a:hunter2@127.0.0.1?to=nobody",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(store, url, caplog):
    game = store.new("journal", "j")
    with pytest.raises(BadInput) as refusal:
        game.add_notification(url)
    assert ("hunter2" in f"{refusal.value}{caplog.text}", game.notifications()) == (False, [])


def test_a_repeat_an_unknown_side_and_an_unknown_id_are_refused(night, chat):
    night.add_notification(chat.url)
    with pytest.raises(Refused, match="already"):
        night.add_notification(chat.url)
    with pytest.raises(BadInput, match="side"):
        night.add_notification(chat.url, "raf")
    with pytest.raises(NotFound):
        night.remove_notification("nothing")


def test_an_umpires_token_may_not_see_or_set_them(store, night, chat, start):
    umpire = start().seat(night, "umpire")
    for ask in (umpire.notifications, lambda: umpire.add_notification(chat.url)):
        with pytest.raises(Refused, match="own machine"):
            ask()
    page = Visitor(store)
    page.go(page.workspace.adopt(umpire._session))
    assert "Only the host" in page.act("notifications.add", {"url": chat.url}).refusal
    assert night.notifications() == []


def test_a_sides_title_cannot_mention_anyone(war, chat, monkeypatch):
    system = type(war._session.view().game.system)
    monkeypatch.setattr(system, "side_title", lambda *_: "@everyone <@123>")
    war.add_notification(chat.url)
    war.set_deadline("1 day")
    message = chat.next().json
    for text in (message["content"], message["text"]):
        assert ("everyone" in text, "@everyone" in text, "<@" in text) == (True, False, False)
