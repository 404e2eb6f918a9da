"""Play by file, with no server."""

from pathlib import Path

import pytest

from decklog import BadInput, Refused


@pytest.fixture
def pair(store, elsewhere):
    """The host, who plays the Allies, and the Axis player's copy."""
    host = store.new("western-approaches", "wolves", side="allies")
    return host, elsewhere.import_log(host.seen_by("axis").export("axis.jsonl"), "wolves").seen_by(
        "axis"
    )


def test_orders_go_to_the_host_and_a_longer_export_comes_back(pair, elsewhere, run):
    host, copy = pair
    theirs = ("--store", elsewhere.path, "--post", "turn.jsonl")
    hide = (
        f"hide vessel={boat} card={card}"
        for boat, card in (("U-47", "A"), ("U-99", "B"), ("U-100", "C"))
    )
    for order in ("lay at=9-4,9-9,9-13", *hide, "ready"):
        assert (
            "send it to your host"
            in run(*theirs, "order", "wolves", *order.split(), "--as", "axis").out
        )
    assert (copy.head, Path("turn.jsonl").stat().st_size < 1_000) == (2, True)
    ran, again = (
        run("receive", "wolves", "turn.jsonl", "--from", "axis", "--as", "allies") for _ in range(2)
    )
    assert (ran == again, "hides under" in ran.out, host.at().to_move) == (True, False, ("allies",))
    elsewhere.import_log(host.seen_by("axis").export("axis.jsonl"), "wolves")
    assert (len(copy.at().state["hidden"]), copy.verify(host.receipt()).ok) == (3, True)


def test_the_first_order_is_checked_before_it_is_sent_and_the_rest_when_they_arrive(pair):
    host, copy = pair
    post = copy.by_post("turn.jsonl")
    with pytest.raises(Refused):
        post.order("ready")
    post.order("lay", at="9-4")
    post.order("hide", vessel="U-47", card="Z")
    with pytest.raises(Refused, match=r"command 2 of 2: .*The 1 before it stand"):
        host.receive("turn.jsonl", "axis")
    assert host.head == 4


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (lambda text: text.replace('"side":"axis"', '"side":"umpire"'), "holds orders for umpire"),
        (lambda text: text.replace('"n":2', '"n":1'), "entry 1 that this log does not have"),
        (lambda text: text.replace('"campaign":"', '"campaign":"x'), "another campaign"),
        (lambda text: text[:-9], "Line 2 of turn.jsonl is not a command: it is cut short"),
        (
            lambda text: text.partition("\n")[0] + '\n{"type":"play","seats":["allies"]}',
            "your own side",
        ),
    ],
)
def test_a_file_that_is_wrong_is_refused(pair, run, edit, why):
    host, copy = pair
    copy.by_post("turn.jsonl").order("lay", at="9-4")
    Path("turn.jsonl").write_text(edit(Path("turn.jsonl").read_text()))
    assert (why in run("receive", "wolves", "turn.jsonl", "--from", "axis").err, host.head) == (
        True,
        2,
    )


@pytest.fixture
def turn(pair):
    """The host, and the three lines of a file of orders that it has been sent."""
    host, copy = pair
    post = copy.by_post("turn.jsonl")
    post.order("lay", at="9-4")
    post.note("```\nAll quiet\n```")
    return host, Path("turn.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    "pasted",
    [
        "```\n{0}\n{1}\n{2}\n```\n",
        "\n```json\r\n{0}\r\n{1}\r\n{2}\r\n```",
        "  ~~~~ jsonl\n  {0}\n  {1}\n  {2}\n  ~~~~\n",
        "```{0}\n{1}\n{2}```",
        "```\n{0}\n{1}\n```\n\n```\n{2}\n```",
    ],
)
def test_a_file_pasted_in_a_code_fence_is_the_same_file(turn, pasted):
    host, lines = turn
    Path("pasted.txt").write_bytes(pasted.format(*lines).encode())
    written = host.receive("pasted.txt", "axis")
    assert [note.text for note in host.journal().notes] == ["```\nAll quiet\n```"]
    assert (host.receive("turn.jsonl", "axis"), host.head) == (written, written.head)


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda *_: ["```", "", "```"], "turn.jsonl is empty"),
        (lambda *lines: ["My turn:", *lines], 'Line 1 .* not the heading .* begins "My turn:"'),
        (lambda *lines: ["```", *lines, "```", "Bye"], 'Line 6 .* not a command: it begins "Bye"'),
        (lambda head, *rest: rest, "Line 1 .* not the heading .* missing required field"),
        (lambda head, *_: ["", head], "Line 2 .* no command after it"),
        (lambda head, *rest: [head.replace('"', "“"), *rest], "Line 1 .* made curly"),
        (lambda head, *rest: [head.replace('"n":2', '"n":0'), *rest], "Line 1 .* entry 0"),
        (lambda head, *rest: [head.replace('"format":1', '"format":2'), *rest], "newer Decklog"),
        (lambda head, lay, note: [head, lay[:20], lay[20:], note], "Line 2 .* broken in two"),
        (lambda head, lay, note: [head, lay + note], "Line 2 .* trailing characters"),
        (lambda *lines: [*lines, '{"type":"sing"}'], "Line 4 .* Invalid value 'sing'"),
        (lambda *lines: [*lines, '{"type":"note","text":1}'], "Line 4 .* Expected `str`"),
        (
            lambda *lines: [*lines, '{"type":"give","order":{"at":' + "[" * 200_000],
            "Line 4 .* nested too deeply",
        ),
        (lambda head, _, note: [head, *[note] * 1_001], "Line 1002 .* past the 1,000 commands"),
    ],
)
def test_a_damaged_file_is_refused_whole_with_its_line_and_the_cause(turn, damage, why):
    host, lines = turn
    Path("turn.jsonl").write_text("\n".join(damage(*lines)), "utf-8")
    with pytest.raises(BadInput, match=why):
        host.receive("turn.jsonl", "axis")
    assert host.head == 2


def test_orders_that_have_been_overtaken_are_refused(pair):
    host, copy = pair
    for name, square in (("one", "9-4"), ("two", "9-9")):
        copy.by_post(name).order("lay", at=square)
    host.receive("one", "axis")
    with pytest.raises(Refused, match="axis has given other orders since entry 2"):
        host.receive("two", "axis")


@pytest.mark.parametrize("secrets", [False, True])
def test_a_player_who_forgets_to_post_is_told_of_that_first(store, elsewhere, run, secrets):
    host = store.new("dogger-bank", "post", side="german")
    host.roll("d6", "Fog?", secret=secrets)
    elsewhere.import_log(host.seen_by("british").export("log"), "post")
    ran = run("--store", elsewhere.path, "order", "post", "standing", "lose=gun", "--as", "british")
    assert "--post FILE" in ran.err.partition("take-over")[0]
    assert ("read but not played" in ran.err, "take-over" in ran.err) == (secrets, not secrets)


def test_a_file_that_stops_short_prints_the_entries_that_stand(pair, run):
    host, copy = pair
    post = copy.by_post("turn.jsonl")
    post.note("First")
    post.note("Second")
    post.answer("Nothing was asked")
    ran = run("receive", "wolves", "turn.jsonl", "--from", "axis", "--as", "allies")
    assert (ran.status, "command 3 of 3" in ran.err, host.head) == (2, True, 4)
    assert [line.split()[-1] for line in ran.out.splitlines()] == ["First", "Second"]
