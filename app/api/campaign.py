"""The public `Campaign`, in the order of docs/reference.md. It is built on a `Session`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from warnings import warn

import msgspec

from decklog.analysis.disputes import Dispute, disputes_in
from decklog.analysis.explain import explain
from decklog.analysis.explanation import Explanation
from decklog.analysis.forecast import Forecast
from decklog.analysis.luck import Luck
from decklog.analysis.luck_tests import luck_of
from decklog.analysis.preview import Preview
from decklog.analysis.rolls import RollFilter, find_rolls
from decklog.api import sharing
from decklog.api.sharing import W
from decklog.api.witness import Witness
from decklog.audit import Audit
from decklog.domain.errors import Advice, BadInput, Refused
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import CampaignDice, DiceMode
from decklog.domain.log.homemade import RandomTable
from decklog.domain.narration.lines import LogLine
from decklog.domain.notes import Note
from decklog.domain.progress import Progress
from decklog.domain.system import Offer, Order
from decklog.projections.contents import Contents
from decklog.projections.search import PAGE, SearchIndex
from decklog.service import commands
from decklog.service.notifications import Notifications, Notified
from decklog.service.seat_tokens import Invited
from decklog.session import notes, order_files, shelf, what_if
from decklog.session.deadline import Deadlines, deadlines_in, setting
from decklog.session.moment import Moment, Pause
from decklog.session.notes import Photos
from decklog.session.orders import as_typed, give, offers, play, retype, spoken_answer
from decklog.session.session import About, Drawn, Rolled, Session, Written
from decklog.session.undo import undo
from decklog.store.files import expanded
from decklog.story.journal import Day, JournalPages, read_journal
from decklog.story.story import Story


class Campaign:
    """A stored campaign, seen from one seat. It is always up to date with the store.

    Where a method takes them, `key` makes it safe to send again, and `expect` refuses it unless
    the log is still at that entry. `dice="table"` asks for physical dice and cards for one order,
    and `dice="fair"` has Decklog throw them.
    """

    def __init__(self, session: Session) -> None:
        self._session = session

    # Reading

    @property
    def name(self) -> str:
        return self._session.name

    @property
    def side(self) -> str | None:
        return self._session.side

    @property
    def about(self) -> About:
        return self._session.about

    @property
    def head(self) -> int:
        """The last entry's number."""
        return self._session.head

    @property
    def finished(self) -> bool:
        return self.at().finished

    @property
    def waiting(self) -> Pause | None:
        return self.at().waiting

    def at(self, n: int | None = None) -> Moment:
        """The campaign just after entry `n`, or as it is now."""
        return self._session.at(n)

    def log(self, first: int = 1, last: int | None = None) -> Iterator[LogLine]:
        """The entries from `first` to `last`, in words."""
        return self._session.lines(first, last)

    def search(self, words: str, *, before: int | None = None, limit: int = PAGE) -> list[LogLine]:
        """The last entries and notes that have all of the words, whatever their case and accents.

        The start of a word will do. For the page before, give the first line's `n` as `before`.
        """
        return SearchIndex(self._session.log, self._session.seat).search(words, before, limit)

    def reindex(self, *, progress: Progress | None = None) -> None:
        """Builds this seat's indexes from nothing. Reading builds any that it finds missing."""
        session = self._session.alongside()
        session.log.progress = progress or self._session.log.progress
        session.reindex()

    def entries(self) -> Iterator[Entry]:
        """The entries as they would be exported."""
        return self._session.entries()

    def table(self) -> Any:
        """The log as a pandas table: a row for each entry, and a column for each field."""
        import pandas

        rows = ({**(line.event or {}), **msgspec.structs.asdict(line)} for line in self.log())
        return pandas.DataFrame(rows).drop(columns="event").set_index("n")

    def orders(self) -> list[Offer]:
        """The orders that are legal now. Free rolls, draws and notes are not listed."""
        return offers(self._session)

    def sealed(self) -> int:
        """How many entries this seat may not read."""
        return Contents(self._session.log, self._session.seat).outlook().sealed

    def seen_by(self, side: str | None) -> "Campaign":
        """The same campaign from another seat."""
        return Campaign(self._session.seen_by(side))

    def alongside(self) -> "Campaign":
        """The same seat, for another thread."""
        return Campaign(self._session.alongside())

    # Playing

    def order(
        self,
        order: Order | Mapping[str, Any] | str,
        /,
        *,
        dice: DiceMode | None = None,
        key: str | None = None,
        expect: int | None = None,
        **fields: Any,
    ) -> Written:
        """Gives an order: a typed object, or a kind with keywords. The automaton then replies."""
        return give(self._session, as_typed(order, fields), dice, key, expect)

    def answer(self, *value: object, key: str | None = None, expect: int | None = None) -> Written:
        """Answers a pause: with a throw's faces, a card, a choice, or `fair`."""
        return self._session.submit(commands.GiveAnswer(spoken_answer(value)), key, expect)

    def play(
        self,
        orders: int | None = None,
        side: str | None = None,
        *,
        dice: DiceMode | None = None,
        battle: bool = False,
    ) -> Written:
        """Has the automaton play that side, or every side, for so many orders or to the end.

        With a side's token it plays only that side. Each order is committed by itself.
        It stops at a pause that it cannot answer, and with `battle`, when that ends.
        """
        return play(self._session, orders, side, dice, battle)

    def roll(
        self,
        notation: str,
        purpose: str,
        *,
        modifier: int = 0,
        column: str | None = None,
        secret: bool = False,
        dice: DiceMode | None = None,
        key: str | None = None,
    ) -> Rolled:
        """Makes a free roll, such as `2d6+1` or `10d6>=5`, or rolls on one of the `tables`."""
        typed = {"kind": "roll", "dice": notation, "purpose": purpose, "secret": secret}
        typed |= _given(modifier=modifier, column=column)
        return Rolled._of(self.order(typed, dice=dice, key=key))

    def draw(
        self,
        purpose: str,
        *,
        deck: str | None = None,
        count: int = 1,
        shuffle: bool = False,
        secret: bool = False,
        dice: DiceMode | None = None,
        key: str | None = None,
    ) -> Drawn:
        """Draws from the cards left in the pack of 52, or in one of the `decks`.

        A deck's cards go to its discards or, if they are `secret`, to this side's hand.
        """
        typed = {"kind": "draw", "purpose": purpose, "shuffle": shuffle, "secret": secret}
        typed |= _given(deck=deck) | ({} if count == 1 else {"count": count})
        return Drawn._of(self.order(typed, dice=dice, key=key))

    def move_card(
        self,
        move: str,
        card: str = "",
        *,
        deck: str | None = None,
        purpose: str = "",
        key: str | None = None,
    ) -> Written:
        """The `move` is to `play` or `discard` a card in hand, to `return` one, or to `shuffle`."""
        typed = {"kind": "deck.move", "move": move} | _given(card=card, deck=deck, purpose=purpose)
        return self.order(typed, key=key)

    def take_over(self) -> Written:
        """Makes this store the host of an imported campaign, or of one whose key is lost."""
        return self._session.submit(commands.TakeOver())

    # The players' own tables and decks. One that is added takes the place of any of its name.

    def tables(self) -> list[RandomTable]:
        return shelf.tables_of(self._session)

    def add_tables(
        self, path: str | Path, *, name: str | None = None, key: str | None = None
    ) -> Written:
        return shelf.add_tables(self._session, path, name, key)

    def remove_table(self, name: str, *, key: str | None = None) -> Written:
        return self._session.submit(commands.SetTables(remove=(name,)), key)

    def decks(self) -> list[shelf.DeckCount]:
        return shelf.decks_of(self._session)

    def add_decks(
        self, path: str | Path, *, name: str | None = None, key: str | None = None
    ) -> Written:
        return shelf.add_decks(self._session, path, name, key)

    def add_pack(self, jokers: int, *, name: str | None = None, key: str | None = None) -> Written:
        """Adds the 52 playing cards and so many jokers as a deck, by default called `pack`."""
        return shelf.add_pack(self._session, jokers, name, key)

    def remove_deck(self, name: str, *, key: str | None = None) -> Written:
        return self._session.submit(commands.SetDecks(remove=(name,)), key)

    # The journal

    def note(
        self,
        text: str = "",
        *,
        private: bool = False,
        date: Day | None = None,
        entry: int | None = None,
        unit: str | None = None,
        battle: str | int | None = None,
        photos: Photos = (),
        key: str | None = None,
    ) -> Written:
        """Writes in the journal, in Markdown. The result's `n` is the note's number."""
        subject = notes.NoteSubject(date, entry, unit, battle)
        photographs = notes.read_photographs(photos)
        return notes.write_note(self._session, text, private, subject, photographs, key)

    def edit_note(
        self,
        n: int,
        text: str | None = None,
        *,
        date: Day | None = None,
        entry: int | None = None,
        unit: str | None = None,
        battle: str | int | None = None,
        photos: Photos = (),
        remove_photos: Iterable[int] = (),
        key: str | None = None,
    ) -> Written:
        """Changes only what is given. An `entry` of 0, or a blank `unit` or `battle`, unties it."""
        subject = notes.NoteSubject(date, entry, unit, battle)
        photographs = notes.read_photographs(photos)
        return notes.edit_note(self._session, n, text, subject, photographs, remove_photos, key)

    def withdraw_note(self, n: int, *, key: str | None = None) -> Written:
        """Takes a note and its photographs out of every view and report. It stays in the log."""
        return self._session.submit(commands.WithdrawNote(n), key)

    def journal(
        self,
        search: str = "",
        *,
        unit: str | None = None,
        date: Day | None = None,
        last: int | None = None,
    ) -> JournalPages:
        """The notes that this seat may read, by evening, or those of so many `last` evenings.

        A search ignores case and accents.
        """
        return read_journal(self._session.log, self._session.seat, search, unit, date, last)

    def may_change(self, note: Note) -> bool:
        """Whether this seat could edit or withdraw the note."""
        return notes.may_change(self._session, note)

    # Settling disputes

    def rolls(
        self,
        *,
        ship: str | None = None,
        rule: str | None = None,
        side: str | None = None,
        turn: int | None = None,
        date: str | None = None,
        before: int | None = None,
        limit: int | None = None,
    ) -> list[LogLine]:
        """The throws and cards that fit all that is given. With a `limit`, only the last few."""
        log, seat = self._session.log, self._session.seat
        return find_rolls(log, seat, RollFilter(ship, rule, side, turn, date), before, limit)

    def explain(self, n: int) -> Explanation:
        """The dispute sheet for a roll, a card or a result."""
        return explain(self._session.log, self._session.seat, n)

    def luck(self) -> Luck:
        return luck_of(self._session.log, self._session.seat)

    def dispute(self, n: int, text: str, *, key: str | None = None) -> Written:
        return self._session.submit(commands.RaiseDispute(n, text), key)

    def ruling(self, n: int, text: str, *, upheld: bool, key: str | None = None) -> Written:
        """Ends the dispute that was raised at entry `n`, or over it. It corrects nothing."""
        return self._session.submit(commands.RuleOnDispute(n, upheld, text), key)

    def disputes(self) -> list[Dispute]:
        return disputes_in(self._session.log, self._session.view())

    # Correcting. With several players, a side's correction is a request until the others consent.

    def undo(self, *, key: str | None = None, expect: int | None = None) -> Written:
        """Takes back this seat's last order, which needs no one's consent.

        It is refused once a die or card is called for, something is revealed, or another acts.
        """
        return undo(self._session, key, expect)

    def rewind(self, to: int, reason: str, *, key: str | None = None) -> Written:
        """Puts the game back to an entry between orders. What is undone stays in the log."""
        opened = any(n > to for n in self._session.view().opened.values())
        written = self._session.submit(commands.Rewind(to, reason), key)
        if opened:
            warn(Advice("Secrets that have been opened since then stay open."), stacklevel=3)
        return written

    def retype(
        self,
        *value: object,
        entry: int | None = None,
        reason: str = "mistyped",
        key: str | None = None,
    ) -> Written:
        """Puts right the die or card that was typed in at that entry, or else the latest."""
        return retype(self._session, spoken_answer(value), entry, reason, key)

    def correct(
        self, changes: Mapping[str, object], reason: str, *, key: str | None = None
    ) -> Written:
        """Overrides the state, as in `{"Lion.flotation": 9}`. It warns of any rule broken."""
        written = self._session.submit(commands.Override(dict(changes), reason), key)
        for line in written.lines:
            for breach in (line.event or {}).get("breaches", ()):
                advice = f"This is against the rules, and has been allowed: {breach}"
                warn(Advice(advice), stacklevel=3)
        return written

    def amend(
        self,
        changes: Mapping[str, object],
        reason: str,
        *,
        tables: Mapping[str, str | Path] | None = None,
        key: str | None = None,
    ) -> Written:
        """Changes house rules from here on, as in `{"house.moves": 8}`, or whole `tables`."""
        from decklog.importers.scenarios import table_settings  # Its readers are slow to load.

        files = {name: expanded(file) for name, file in (tables or {}).items()}
        every = {**changes, **table_settings(self._session.view().game.current.system, files)}
        return self._session.submit(commands.Amend(every, reason), key)

    @property
    def to_consent(self) -> tuple[str, ...]:
        """The sides that have yet to answer a request for a correction."""
        return self._session.view().to_consent

    def consent(self, *, agree: bool = True, key: str | None = None) -> Written:
        """Answers the request that is waiting, or withdraws one's own."""
        return self._session.submit(commands.Consent(agree), key)

    # Asking "what if"

    def odds(self, order: Order | Mapping[str, Any] | str, /, **fields: Any) -> Preview:
        """What an order might lead to, from what this seat knows."""
        return what_if.odds(self._session, as_typed(order, fields))

    def branch(
        self,
        name: str,
        at: int | None = None,
        *,
        seed: str | int | None = None,
        dice: CampaignDice | None = None,
    ) -> "Campaign":
        """Starts a new campaign from an entry, with its own dice. A `seed` makes it practice."""
        return Campaign(what_if.branch(self._session, name, at, seed, dice))

    def forecast(
        self,
        runs: int = 200,
        *,
        at: int | None = None,
        seed: str | int | None = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Forecast:
        """Has the automaton play so many games from an entry, or from now, on every core."""
        return what_if.forecast_from(self._session, at, runs, seed, workers, progress)

    # Sharing

    def invite(self, seat: str, player: str | None = None) -> str:
        """Issues a token for a side, the `umpire` or a `spectator`. It cannot be shown again."""
        return self._session.backend.invite(seat, player)

    def seats(self) -> list[Invited]:
        return self._session.backend.seats()

    def revoke(self, which: str) -> list[Invited]:
        """Revokes a seat by its id or its player's name, and warns if that shuts a witness out."""
        return sharing.revoke(self._session, which)

    @property
    def token_seat(self) -> str | None:
        """On a server, the seat that the token is for: a side, `umpire` or `spectator`."""
        return self._session.backend.seat or None

    def set_webhook(self, url: str | None) -> None:
        """Sets the address of a chat that is told whose move it is. None stops that."""
        self._session.backend.set_webhook(url)

    def notifications(self) -> list[Notified]:
        """Lists where "your move" is sent, without the secret part of any address."""
        return self._notifications().listed()

    def add_notification(self, url: str, side: str | None = None) -> Notified:
        """Adds a chat's webhook, an ntfy topic or an e-mail address, for one side or for all."""
        return self._notifications().add(url, side)

    def remove_notification(self, which: str) -> None:
        """Sends nothing more to the destination with that id."""
        self._notifications().remove(which)

    def test_notification(self, which: str) -> None:
        """Sends a test to the destination with that id, and is refused if it does not go."""
        self._notifications().test(which)

    def _notifications(self) -> Notifications:
        if self._session.backend.seat:
            raise Refused(
                "Notifications are set on the server's own machine, with its own --store, or by "
                "an organiser on its Players page."
            )
        return Notifications(self._session.log)

    @property
    def deadline(self) -> Deadlines | None:
        """When each side's move is due, if the campaign has a deadline."""
        return deadlines_in(self._session.view())

    def set_deadline(self, length: str | None, *, key: str | None = None) -> Written:
        """Allows each side a time for its move, such as `3 days`. None ends the deadline."""
        return self._session.submit(setting(length), key)

    def go_on(self, *, key: str | None = None, expect: int | None = None) -> Written:
        """Ends steps, with no new orders, for each side that has missed its deadline."""
        return self._session.submit(commands.GoOn(), key, expect)

    def follow(self, after: int | None = None, timeout: float | None = None) -> Iterator[LogLine]:
        """Yields each new entry as it is written, until the end, or so many seconds bring none."""
        return sharing.follow(self._session, after, timeout)

    def wait(self, after: int, timeout: float) -> None:
        """Waits until the log has gone past that entry, or for so many seconds."""
        self._session.log.wait(after, timeout)

    def by_post(self, path: str | Path) -> "Campaign":
        """The same seat, but what it orders is added to a file for the host to `receive`."""
        return Campaign(Session(order_files.Outbox(self._session.log, expanded(path)), self.side))

    @property
    def posting(self) -> Path | None:
        """The file that this handle's orders go to, if they do."""
        backend = self._session.backend
        return backend.path if isinstance(backend, order_files.Outbox) else None

    def receive(self, path: str | Path, sender: str) -> Written:
        """Carries out a file of orders from that side. What comes back is as this seat sees it."""
        return order_files.receive(self._session, expanded(path), sender)

    # Witnessing

    def witness(self, name: str | None = None) -> Witness:
        """A witness to `.start()` in a notebook, or `.run()`. On a server it has your name."""
        name = name or self._session.backend.player or self.side
        if name is None:
            raise BadInput("Say what the witness is called, with --name.")
        return Witness(self._session.alongside(), name)

    @property
    def witnesses(self) -> tuple[str, ...]:
        return tuple(sorted(self._session.view().witnesses))

    @property
    def is_witness(self) -> bool:
        """Whether the campaign has a witness of the name that `witness()` would take."""
        return (self._session.backend.player or self.side) in self.witnesses

    def witnessed(self, written: W, timeout: float | None = None) -> W:
        """A command's result, carried on through the dice that it has asked of the witnesses.

        It is still `waiting` for them if so many seconds bring no answer.
        """
        return sharing.await_witnesses(self._session, written, timeout)

    def dismiss_witness(self, name: str) -> Written:
        """Lets play go on without a witness that has gone. Every audit will mention it."""
        return self._session.submit(commands.RemoveWitness(name))

    # The story. A `passage` is the key that it shows before a chapter or a paragraph.

    def story(self, *, hindsight: bool | None = None, last: int | None = None) -> Story:
        """The narrative alone, or so many of its `last` chapters.

        With `hindsight` it is as it really was, once that may be known.
        """
        return self._session.story(hindsight=hindsight, last=last)

    def retitle(self, passage: str | int, title: str, *, key: str | None = None) -> Written:
        return notes.edit_passage(self._session, passage, "retitle", title, key)

    def rewrite(self, passage: str | int, text: str, *, key: str | None = None) -> Written:
        """Puts the player's own words, in Markdown, in place of all that it tells so far."""
        return notes.edit_passage(self._session, passage, "rewrite", text, key)

    def hide(self, passage: str | int, *, key: str | None = None) -> Written:
        return notes.edit_passage(self._session, passage, "hide", key=key)

    def unedit(self, passage: str | int, *, key: str | None = None) -> Written:
        """Brings back Decklog's own title and words."""
        return notes.edit_passage(self._session, passage, "restore", key=key)

    # Proving and publishing. Reports and widgets are imported when used, as they are slow to load.

    def verify(
        self, receipts: Iterable[str] | str = (), *, progress: Progress | None = None
    ) -> Audit:
        """Audits the log as this seat can read it."""
        return self._session.verify(receipts, progress)

    def receipt(self) -> str:
        """One line for someone else to keep. It proves any later change to the log so far."""
        return str(self._session.backend.receipt())

    def export(self, path: str | Path, *, progress: Progress | None = None) -> Path:
        """Writes the log as JSON Lines, with the lanes that this seat may not read sealed."""
        return self._session.export(path, progress).path

    def save_survivors(self, path: str | Path) -> Path:
        """Writes a finished game's survivors as a CSV roster, with their damage."""
        from decklog.reports.spreadsheet import save_survivors

        return save_survivors(self._session, path)

    def report(
        self,
        path: str | Path,
        *,
        battle: str | int | None = None,
        since: Day | None = None,
        until: Day | None = None,
        brief: bool = False,
        hindsight: bool | None = None,
        private: bool = True,
        templates: str | Path | None = None,
    ) -> Path:
        """Writes the after-action report, as `.html`, `.pdf`, `.md`, `.bbcode` or `.csv`.

        It covers the whole campaign, one `battle`, or the play between two dates.
        """
        from decklog.reports.gathering import ReportOptions
        from decklog.reports.publishing import publish

        options = ReportOptions(battle, since, until, brief, hindsight, private)
        return publish(self._session, path, options, templates)

    def sheets(
        self,
        path: str | Path,
        *,
        blank: bool = False,
        at: int | None = None,
        only: str | None = None,
        paper: str = "a4",
    ) -> Path:
        """Writes a PDF for the table: the `charts`, and a page of the `rules` in force."""
        from decklog.reports.printouts import PrintOptions, print_campaign

        return print_campaign(self._session, at, path, PrintOptions(blank, only, paper))

    def __repr__(self) -> str:
        return f"<Campaign {self.name!r} at entry {self.head}: {self.at().situation}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Shows the console, with a still picture for wherever widgets cannot run."""
        from decklog.widgets import Console

        return {
            **Console(self)._repr_mimebundle_(**options),
            "text/html": self.at()._repr_html_(),
            "text/plain": repr(self),
        }


def _given(**fields: object) -> dict[str, Any]:
    """Leaves out what is blank, so that a `key` still matches the order that 0.1.0 sent with it."""
    return {name: value for name, value in fields.items() if value}
