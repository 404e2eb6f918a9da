"""A call that works, for each public function that takes an argument."""

from functools import cached_property
from pathlib import Path

import time_machine

import decklog
from decklog import widgets
from tests.notifications.mocks import Chat

NOTE, ROLL, DISPUTE = 3, 5, 6
"""Entries of the campaign called "club"."""


class Specimens:
    """Things to call, each made when it is first wanted."""

    def __init__(self, store):
        self.store = store

    @cached_property
    def club(self):
        club = self.store.new("journal", "club")
        club.note("Uneasy.")
        club.roll("d6", "Fog")
        club.dispute(ROLL, "Cocked.")
        return club

    @cached_property
    def voyage(self):
        return self.store.new("hx84", "voyage", seed=1)

    @cached_property
    def ordered(self):
        self.club.order("turn")
        return self.club

    @cached_property
    def paused(self):
        self.club.roll("d6", "Rain", dice="table")
        return self.club

    @cached_property
    def typed(self):
        self.paused.answer(3)
        return self.club

    @cached_property
    def asked(self):
        red = self.store.new("journal", "two", settings={"sides": "red,blue"}, side="red")
        red.rewind(red.roll("d6", "Fog").n - 2, "Again")
        return red.seen_by("blue")

    @cached_property
    def invited(self):
        self.store.invite_organiser("Ann")
        self.club.invite("umpire", "Ann")
        return self.club

    @cached_property
    def chat(self):
        chat = Chat()
        self.store._database().before_closing.append(chat.close)
        return chat

    @cached_property
    def notified(self):
        return self.club.add_notification(self.chat.url).id

    @cached_property
    def overdue(self):
        late = self.store.new("coronel", "late", seed=1, settings={"automaton": ""})
        with time_machine.travel(0):
            late.set_deadline("1 day")
        return late

    @cached_property
    def witnessed(self):
        self.club.witness("Ann").step()
        return self.club

    @cached_property
    def table(self):
        Path("sky.txt").write_text("1-3 Gale\n4-6 Fog\n", "utf-8")
        return "sky.txt"

    @cached_property
    def deck(self):
        Path("plots.csv").write_text("card,copies\nAmbush,2\n", "utf-8")
        return "plots.csv"

    @cached_property
    def stocked(self):
        self.club.add_tables(self.table)
        self.club.add_decks(self.deck)
        return self.club

    @cached_property
    def battle(self):
        battle = self.store.new("coronel", "battle", seed=1)
        battle.play(20)
        return battle

    @cached_property
    def fought(self):
        fought = self.store.new("coronel", "fought", seed=1, settings={"house.turns": 1})
        fought.play()
        return fought

    @cached_property
    def export(self):
        return str(self.club.export("club.jsonl"))

    @cached_property
    def backup(self):
        return self.club and str(self.store.backup("club.backup"))

    @cached_property
    def post(self):
        Path("blue.orders").unlink(missing_ok=True)
        self.asked.by_post("blue.orders").note("Agreed.")
        return "blue.orders"


def _panel(name):
    return lambda s: (getattr(widgets, name), {"source": s.club})


CALLS = {
    "decklog.connect": lambda s: (decklog.connect, {}),
    "decklog.verify": lambda s: (decklog.verify, {"path": s.export}),
    "decklog.read": lambda s: (decklog.read, {"path": s.export}),
    "decklog.compare": lambda s: (decklog.compare, {"first": s.club, "second": s.export}),
    "decklog.odds": lambda s: (decklog.odds, {"rule": "convoy.contact", "square": 5}),
    "decklog.tables": lambda s: (decklog.tables, {"path": s.table}),
    "decklog.decks": lambda s: (decklog.decks, {"path": s.deck}),
    "decklog.ask": lambda s: (
        decklog.ask,
        {"scenario": "hastings", "question": "route", "from_": "London", "to": "Dover"},
    ),
    "decklog.forecast": lambda s: (
        decklog.forecast,
        {"scenario": "schwein-lake", "runs": 1, "workers": 1},
    ),
    "Store.new": lambda s: (s.store.new, {"scenario": "journal", "name": "new"}),
    "Store.open": lambda s: (s.store.open, {"name": s.club.name}),
    "Store.rename": lambda s: (s.store.rename, {"name": s.club.name, "new": "society"}),
    "Store.archive": lambda s: (s.store.archive, {"name": s.club.name}),
    "Store.import_log": lambda s: (s.store.import_log, {"path": s.export, "name": "copy"}),
    "Store.backup": lambda s: (s.club and s.store.backup, {"path": "new.backup"}),
    "Store.restore": lambda s: (decklog.connect("other.db").restore, {"path": s.backup}),
    "Store.copy_to": lambda s: (s.club and s.store.copy_to, {"target": "copy.db"}),
    "Store.invite_organiser": lambda s: (s.store.invite_organiser, {"player": "Bob"}),
    "Store.revoke_organiser": lambda s: (s.invited and s.store.revoke_organiser, {"which": "Ann"}),
    "Campaign.at": lambda s: (s.club.at, {"n": 2}),
    "Campaign.log": lambda s: (s.club.log, {"first": 2, "last": 3}),
    "Campaign.seen_by": lambda s: (s.club.seen_by, {"side": "umpire"}),
    "Campaign.order": lambda s: (s.voyage.order, {"order": "sail", "expect": s.voyage.head}),
    "Campaign.answer": lambda s: (s.paused.answer, {"value": 3}),
    "Campaign.play": lambda s: (s.voyage.play, {"orders": 1}),
    "Campaign.roll": lambda s: (s.club.roll, {"notation": "d6", "purpose": "Fog"}),
    "Campaign.draw": lambda s: (s.club.draw, {"purpose": "Fog"}),
    "Campaign.move_card": lambda s: (s.stocked.move_card, {"move": "shuffle"}),
    "Campaign.add_tables": lambda s: (s.club.add_tables, {"path": s.table}),
    "Campaign.remove_table": lambda s: (s.stocked.remove_table, {"name": "sky"}),
    "Campaign.add_decks": lambda s: (s.club.add_decks, {"path": s.deck}),
    "Campaign.add_pack": lambda s: (s.club.add_pack, {"jokers": 2}),
    "Campaign.remove_deck": lambda s: (s.stocked.remove_deck, {"name": "plots"}),
    "Campaign.note": lambda s: (s.club.note, {"text": "Calm.", "entry": 2}),
    "Campaign.edit_note": lambda s: (s.club.edit_note, {"n": NOTE, "text": "Calm.", "entry": 2}),
    "Campaign.withdraw_note": lambda s: (s.club.withdraw_note, {"n": NOTE}),
    "Campaign.search": lambda s: (s.club.search, {"words": "a"}),
    "Campaign.reindex": lambda s: (s.club.reindex, {}),
    "Campaign.journal": lambda s: (s.club.journal, {}),
    "Campaign.may_change": lambda s: (s.club.may_change, {"note": s.club.journal().notes[0]}),
    "Campaign.rolls": lambda s: (s.club.rolls, {}),
    "Campaign.explain": lambda s: (s.club.explain, {"n": ROLL}),
    "Campaign.dispute": lambda s: (s.club.dispute, {"n": NOTE, "text": "Why?"}),
    "Campaign.ruling": lambda s: (s.club.ruling, {"n": DISPUTE, "text": "No.", "upheld": False}),
    "Campaign.undo": lambda s: (s.ordered.undo, {}),
    "Campaign.rewind": lambda s: (s.club.rewind, {"to": NOTE, "reason": "Again"}),
    "Campaign.retype": lambda s: (s.typed.retype, {"value": 4}),
    "Campaign.correct": lambda s: (
        s.voyage.correct,
        {"changes": {"Puck.tons": 1000}, "reason": "Refitted"},
    ),
    "Campaign.amend": lambda s: (
        s.voyage.amend,
        {"changes": {"house.moves": 8}, "reason": "Shorter"},
    ),
    "Campaign.consent": lambda s: (s.asked.consent, {}),
    "Campaign.odds": lambda s: (s.voyage.odds, {"order": "sail"}),
    "Campaign.branch": lambda s: (s.club.branch, {"name": "twig", "at": NOTE}),
    "Campaign.forecast": lambda s: (s.battle.forecast, {"runs": 1, "workers": 1}),
    "Campaign.invite": lambda s: (s.club.invite, {"seat": "umpire"}),
    "Campaign.revoke": lambda s: (s.invited.revoke, {"which": "Ann"}),
    "Campaign.set_webhook": lambda s: (s.club.set_webhook, {"url": None}),
    "Campaign.add_notification": lambda s: (s.club.add_notification, {"url": s.chat.url}),
    "Campaign.remove_notification": lambda s: (s.club.remove_notification, {"which": s.notified}),
    "Campaign.test_notification": lambda s: (s.club.test_notification, {"which": s.notified}),
    "Campaign.set_deadline": lambda s: (s.battle.set_deadline, {"length": "3 days"}),
    "Campaign.go_on": lambda s: (s.overdue.go_on, {}),
    "Campaign.follow": lambda s: (s.club.follow, {"after": 2, "timeout": 0}),
    "Campaign.wait": lambda s: (s.club.wait, {"after": 2, "timeout": 0}),
    "Campaign.by_post": lambda s: (s.club.by_post, {"path": "red.orders"}),
    "Campaign.receive": lambda s: (
        s.asked.seen_by("red").receive,
        {"path": s.post, "sender": "blue"},
    ),
    "Campaign.witness": lambda s: (s.club.witness, {"name": "Ann"}),
    "Campaign.witnessed": lambda s: (s.club.witnessed, {"written": s.club.note("Calm.")}),
    "Campaign.dismiss_witness": lambda s: (s.witnessed.dismiss_witness, {"name": "Ann"}),
    "Campaign.story": lambda s: (s.club.story, {}),
    "Campaign.retitle": lambda s: (s.club.retitle, {"passage": "summary", "title": "Fog"}),
    "Campaign.rewrite": lambda s: (s.club.rewrite, {"passage": "summary", "text": "Fog."}),
    "Campaign.hide": lambda s: (s.club.hide, {"passage": "summary"}),
    "Campaign.unedit": lambda s: (s.club.hide("summary") and s.club.unedit, {"passage": "summary"}),
    "Campaign.verify": lambda s: (s.club.verify, {}),
    "Campaign.export": lambda s: (s.club.export, {"path": "new.jsonl"}),
    "Campaign.save_survivors": lambda s: (s.fought.save_survivors, {"path": "left.csv"}),
    "Campaign.report": lambda s: (s.club.report, {"path": "new.csv"}),
    "Campaign.sheets": lambda s: (s.battle.sheets, {"path": "new.pdf", "only": "rules"}),
    "Moment.values": lambda s: (s.club.at().values, {}),
    "Moment.ask": lambda s: (
        s.store.new("hastings", "marches").at().ask,
        {"question": "route", "from_": "London", "to": "Dover"},
    ),
    "Story.battle": lambda s: (s.battle.story().battle, {"which": 1}),
    "Story.save": lambda s: (s.club.story().save, {"path": "new.html"}),
    "Journal.save": lambda s: (s.club.journal().save, {"path": "new.html"}),
    "Explanation.save": lambda s: (s.club.explain(ROLL).save, {"path": "new.html"}),
    "decklog.widgets.Start": lambda s: (widgets.Start, {"store": s.store}),
    "decklog.widgets.Console": lambda s: (widgets.Console, {"campaign": s.club}),
    "decklog.widgets.Cursor": lambda s: (widgets.Cursor, {"campaign": s.club}),
    "decklog.widgets.Sides": lambda s: (widgets.Sides, {"campaign": s.asked.seen_by("umpire")}),
    "decklog.widgets.Planner": lambda s: (
        widgets.Planner,
        {"campaign": s.store.new("hastings", "marches")},
    ),
    "decklog.widgets.Library": lambda s: (
        widgets.Library,
        {"store": s.club and s.store, "shows": widgets.Briefing},
    ),
    **{
        f"decklog.widgets.{name}": _panel(name)
        for name in [
            "Briefing",
            "Timeline",
            "Chart",
            "Orders",
            "Diary",
            "Journal",
            "Inquiries",
            "Sheets",
        ]
    },
}
