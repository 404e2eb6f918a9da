"""What must hold of every system's story, on games played at random."""

import re
from collections import Counter
from contextlib import ExitStack
from itertools import groupby, pairwise
from math import prod

import pytest

import decklog
from decklog.domain.log.lanes import belongs_to
from decklog.projections.logbook import Logbook
from decklog.reports.drafting import ReportDraft
from decklog.reports.gathering import Report, ReportOptions
from decklog.story.composing import compose, with_keys
from decklog.story.reading import StorySource, teller_of
from tests.contract.games import SYSTEMS, sample

SLIPS = re.compile(
    r"  | [,.;]|[,;]\.|,,|\.\.|[{}_]|\bNone\b|\b(\w+) \1\b|\b[Aa] [aeio]|\b[Aa]n [bcdfgj-np-tv-z]"
    r"|\b(?<!-)(one|1) (?!of\b|was\b|has\b|is\b)[a-z]+[^su\W]s\b"
    r"|\b(?<!a )(two|three|no) (man|ship|hit|move|day)\b(?! )"
)


def told(story):
    chapters = (each for chapter in story.chapters for each in chapter.sentences())
    return [*story.summary.sentences, *chapters]


def report_of(campaign, **wanted):
    return Report(campaign._session, ReportOptions(**wanted))


def all_in(report):
    """Everything that any format takes from a report, but for the receipt."""
    draft = ReportDraft(report)
    unsigned = draft.manuscript.but(audit=draft.manuscript.audit.but(receipt=""))
    cautions = report.has_secrets(), report.has_private_edits()
    return unsigned, draft.figures, draft.photographs, report.replay(), report.log, cautions


def wiped_out(before, after):
    """A landing's troops leave its state, and are lost unless their men have joined others."""
    if not before or not before.system.name == after.system.name == "landing":
        return set()
    left = {unit.name for unit in after.state.units}
    listed = {unit.name for unit in teller_of(after.system).forces(after.state)}
    return {
        unit.name
        for unit in before.state.units
        if unit.name in listed - left and after.state.men(unit.side) < before.state.men(unit.side)
    }


def losses_told(story):
    return Counter(loss.unit for each in told(story) for loss in each.losses)


def losses_in(views):
    """Each time that a unit comes to be lost. A battle's losses go back to its campaign."""

    def lost(game):
        return (
            {u.name for u in teller_of(game.system).forces(game.state) if u.lost} if game else set()
        )

    losses, in_campaign, in_battle, going_back = Counter(), set(), set(), set()
    before = None
    for game, _ in groupby(view.game for view in views):
        campaign, battle = lost(game), lost(game.battle)
        losses.update(wiped_out(before, game.current) - (battle if game.battle else campaign))
        before = game.current
        losses.update([*(battle - in_battle), *(campaign - in_campaign - going_back)])
        going_back = (battle if game.battle else going_back) - campaign
        in_campaign, in_battle = campaign, battle
    return losses


def test_each_loss_is_told_exactly_once(played):
    for seat in played.viewpoints:
        story = played.story(seat, hindsight=False)
        mentions = [(loss.unit, each) for each in told(story) for loss in each.losses]
        assert losses_told(story) == losses_in(played.folds(seat))
        assert all(unit in each.text for unit, each in mentions)


def test_every_loss_on_the_timeline_is_in_the_story(played):
    umpire = played.seats["umpire"]
    cited = {n for each in told(played.story("umpire", hindsight=None)) for n in each.entries}
    assert {line.n for line in umpire.log() if line.mark == "loss"} <= cited


def test_every_sentence_cites_entries_that_its_viewpoint_had(played):
    for seat in played.viewpoints:
        report = report_of(played.seats[seat], hindsight=False)
        assert all(each.entries for p in report.passages() for each in p.sentences)
        assert all(belongs_to(seat, played.entries[n - 1].lane) for n in report.cited())
        appendix = ReportDraft(report).manuscript.appendix
        assert report.cited() <= {entry.n for section in appendix for entry in section.entries}


def test_a_sides_story_is_the_same_with_every_other_lane_sealed(played, tmp_path):
    middle = played.seen[len(played.seen) // 2]["umpire"].n
    opened = played.folds("umpire")[middle - 1].opened
    whole = played.entries[:middle]

    def imported(name, entries):
        (tmp_path / name).write_bytes(b"".join(entry.line() + b"\n" for entry in entries))
        store = stores.enter_context(decklog.Store(tmp_path / f"{name}.db", SYSTEMS))
        return store.import_log(tmp_path / name, "copy")

    with ExitStack() as stores:
        with_secrets = imported("whole", whole)
        for name in set(played.viewpoints) - {"umpire"}:
            own = [
                e if belongs_to(name, e.lane) or e.n <= opened.get(e.lane, 0) else e.sealed()
                for e in whole
            ]
            first, second = (
                all_in(report_of(copy.seen_by(played.seats[name].side), hindsight=False))
                for copy in (imported(name, own), with_secrets)
            )
            assert first == second


def test_a_story_can_stop_anywhere_and_its_passages_keep_their_keys(played):
    log: Logbook = played.seats["umpire"]._session.log

    def keys(n):
        chapters = with_keys(compose(StorySource(log, "umpire").read(1, n)))
        assert all(a.first < b.first for a, b in pairwise(chapters))
        return {part.key for chapter in chapters for part in (chapter, *chapter.passages)}

    at_the_end = keys(None)
    for seen in sample([s["umpire"] for s in played.seen if not s["umpire"].waiting], 8):
        assert keys(seen.n) <= at_the_end
    for entry in sample(played.entries, 4):
        assert keys(entry.n)


def test_a_branch_is_told_from_where_it_begins(played):
    umpire = played.seats["umpire"]
    for i, seen in enumerate(sample([s["umpire"] for s in played.seen[1:-1]], 2)):
        branch = umpire.branch(f"told-{i}", seen.n, seed=i)
        if branch.about.has_automaton:
            branch.play(orders=6, dice="fair")
        views = (branch._session.log.view("umpire", n) for n in range(1, branch.head + 1))
        assert losses_told(branch.story()) == losses_in(views)


def test_the_odds_are_those_of_the_dispute_sheet(played):
    umpire = played.seats["umpire"]
    story = played.story("umpire", hindsight=None)
    for each in sample([each for each in told(story) if each.odds], 5):
        sheets = [umpire.explain(n) for n in each.odds.throws]
        exactly_so = prod(sheet.odds[sheet.outcome] for sheet in sheets)
        # A story may ask for "at least as well", or give a card's odds before the pack was cut.
        assert 0.9 * exactly_so <= each.odds.chance <= 1


def test_the_english_has_no_slips(played):
    if not all(view.game.current.system.storyteller for view in played.folds("umpire")):
        pytest.skip("it is told in the words of its log")
    for seat in played.viewpoints:
        for each in told(played.story(seat, hindsight=False)):
            assert not SLIPS.search(each.text), each.text
