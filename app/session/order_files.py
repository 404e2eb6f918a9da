"""Play by file. A player's commands go to the host as a few lines of JSON."""

import re
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any
from warnings import warn

import msgspec

from decklog.domain.errors import Advice, BadInput, DecklogError, OutOfDate, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log.canonical import canonical
from decklog.domain.log.entries import heading, read_event
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.play import by_hand, orders, withdrawals
from decklog.domain.words import find_name
from decklog.importers.files import LARGEST, read_text
from decklog.projections.logbook import Logbook
from decklog.service import commands
from decklog.service.host import Host
from decklog.session.session import Backend, Session, Written
from decklog.store.files import write_file
from decklog.store.rows import CommandResult

FORMAT = 1
MOST_COMMANDS = 1_000

_BEAR_ON_ORDERS = (
    commands.GiveOrder
    | commands.GiveAnswer
    | commands.Withdraw
    | commands.SetTables
    | commands.SetDecks
)
_ORDERING = ("order.given", "order.withdrawn")
_OPENING_FENCE = re.compile(r"^(```+|~~~+) *\w*")


class OrderFileHeader(Frozen, tag_field="decklog", tag="orders"):
    """A file's first line: whose commands follow, and the entry that they were written on."""

    format: int
    campaign: str
    side: str
    n: int
    link: str


class StoppedShort(Refused):
    """A command in a file was refused. Those before it stand, and wrote `written`."""

    def __init__(self, why: str, written: Written) -> None:
        super().__init__(why)
        self.written = written


class Outbox(Host):
    """A backend that adds each command to a file, in place of carrying it out."""

    def __init__(self, logbook: Logbook, path: Path) -> None:
        super().__init__(logbook)
        self.path = path

    def submit(self, seat: str, command: commands.Command, *_: Any, **__: Any) -> CommandResult:
        """Only the first order can be checked here: the rest depend on dice yet to be thrown."""
        view = self.log.view(seat)
        if seat == UMPIRE or (seat == PLAYER and view.sides):
            raise Refused("Orders by file come from one side. Say which, with --as SIDE.")
        if isinstance(command, commands.PlayAutomaton | commands.WitnessCommand):
            raise Refused("That cannot be sent by file.")
        commands.check_allowed(seat, "", command)
        earlier = self.waiting(seat)
        is_first = not any(isinstance(each, _BEAR_ON_ORDERS) for each in earlier)
        if isinstance(command, commands.Withdraw) and is_first:
            withdrawals.last_order(self.log, view, seat, self.player)
        if isinstance(command, commands.GiveOrder):
            order = orders.read_order(view.game, command.order)
            if is_first:
                order = view.game.dated(seat, order, date.today().isoformat())
                if not by_hand.is_requested(view, order):
                    orders.check(view, seat, order)
        lines = [canonical(line) + b"\n" for line in (self._header(seat), *earlier, command)]
        if sum(map(len, lines)) > LARGEST:
            raise Refused(f"{self.path} has no room for that. Send it, and start another file.")
        write_file(self.path, lines, keep_old=True)
        return CommandResult(view.head + 1, view.head)

    def waiting(self, seat: str) -> list[commands.Command]:
        """The file's commands, unless it was written for another seat or on an earlier entry."""
        header, written = _read(self.path) if self.path.exists() else (None, [])
        return written if header == self._header(seat) else []

    def drop_last(self) -> None:
        header, written = _read(self.path)
        if written[:-1]:
            write_file(self.path, (canonical(line) + b"\n" for line in (header, *written[:-1])))
        else:
            self.path.unlink()

    def _header(self, seat: str) -> OrderFileHeader:
        view = self.log.view(seat)
        return OrderFileHeader(FORMAT, view.id, seat, view.head, view.link)


def receive(session: Session, path: Path, sender: str) -> Written:
    """Commits each command by itself, with a key, so a file received twice is done once."""
    sender = find_name(sender, session.about.sides or (PLAYER,), "side")
    if sender == session.side:
        raise Refused(f"You are {sender}, so these cannot be from another side.")
    header, sent = _read(path)
    _check_header(header, session.log, path, sender)
    done: list[CommandResult] = []
    for number, command in enumerate(sent, start=1):
        key = sha256(canonical([header, sent[:number]])).hexdigest()
        try:
            commands.check_allowed(sender, "", command)
            if _agrees_unseen(command, header, session.log):
                why = f"The request that {sender} agreed to has been replaced. Send a new export."
                done.append(_submit_as_repeat(session.backend, header, command, key, why))
            elif done:
                done.append(session.backend.submit(sender, command, key))
            else:
                done.append(_submit_first(session.backend, header, command, key))
        except DecklogError as fault:
            why = f"{path}, command {number} of {len(sent)}: {fault}"
            if not done:
                raise Refused(why) from None
            why += f" The {len(done)} before it {'stands' if len(done) == 1 else 'stand'}."
            raise StoppedShort(why, session.written(done[0].first, done[-1].last)) from None
    return session.written(done[0].first, done[-1].last)


def _check_header(header: OrderFileHeader, log: Logbook, path: Path, sender: str) -> None:
    if header.campaign != log.view(UMPIRE).id:
        raise Refused(f"{path} holds orders for another campaign.")
    if header.side != sender:
        raise Refused(f"{path} holds orders for {header.side}, and not for {sender}.")
    if not any(entry.link == header.link for entry in log.entries(header.n - 1, header.n)):
        raise Refused(f"{path} was written on an entry {header.n} that this log does not have.")


def _submit_first(
    backend: Backend, header: OrderFileHeader, command: commands.Command, key: str
) -> CommandResult:
    """Submits the first command. If its side has ordered since, it is accepted only as a repeat."""
    side, n = header.side, header.n
    since = (entry for entry in backend.log.entries(n) if heading(entry).kind in _ORDERING)
    givers = {getattr(read_event(entry), "by", "") for entry in since}
    if side in givers:
        why = f"{side} has given other orders since entry {n}. Send a new export."
        return _submit_as_repeat(backend, header, command, key, why)
    result = backend.submit(side, command, key)
    if givers:
        advice = f"There has been other play since entry {n}, which its sender had not seen."
        warn(Advice(advice), stacklevel=1)
    return result


def _agrees_unseen(command: commands.Command, header: OrderFileHeader, log: Logbook) -> bool:
    """Whether it would give consent to a request that was made after the file was written."""
    if command != commands.Consent(agree=True):
        return False
    asked = log.view(UMPIRE).proposal
    return asked is not None and asked.n > header.n


def _submit_as_repeat(
    backend: Backend, header: OrderFileHeader, command: commands.Command, key: str, why: str
) -> CommandResult:
    """Gives what an outdated command wrote when it was first received, or else refuses it."""
    try:
        return backend.submit(header.side, command, key, header.n)
    except OutOfDate:
        raise OutOfDate(why) from None


def _read(path: Path) -> tuple[OrderFileHeader, list[commands.Command]]:
    """Reads a file of orders. It passes over blank lines, and any Markdown code fences."""
    bare = map(_unfenced, read_text(path, exactly=True).split("\n"))
    lines = [(f"Line {n} of {path}", line) for n, line in enumerate(bare, start=1) if line]
    if not lines:
        raise BadInput(f"{path} is empty.")
    (where, first), *rest = lines
    header = _decode(where, first, OrderFileHeader, "the heading of a file of Decklog orders")
    if header.format != FORMAT:
        raise BadInput(f"{path} was written by a newer Decklog. Upgrade to read it.")
    if not 1 <= header.n < 2**53:
        raise BadInput(f"{where} names entry {header.n}, which no log has.")
    if not rest:
        raise BadInput(f"{where} is a heading with no command after it.")
    if len(rest) > MOST_COMMANDS:
        where, _ = rest[MOST_COMMANDS]
        raise BadInput(f"{where} is past the {MOST_COMMANDS:,} commands that a file may hold.")
    return header, [_decode(where, line, commands.Command, "a command") for where, line in rest]


def _unfenced(line: str) -> str:
    """Removes a code fence, which some chat programs put on the same line as the text."""
    return _OPENING_FENCE.sub("", line.strip()).rstrip("`~").strip()


def _decode(where: str, line: str, kind: Any, wanted: str) -> Any:
    try:
        return msgspec.json.decode(line, type=kind)
    except RecursionError:
        why = "it is nested too deeply"
    except msgspec.DecodeError as fault:
        if not line.startswith("{"):
            why = f'it begins "{line[:30]}"'
        elif line.startswith("{“"):
            why = "its quotation marks have been made curly"
        elif "truncated" in str(fault):
            why = "it is cut short, or broken in two"
        else:
            why = str(fault)[:200]
    raise BadInput(f"{where} is not {wanted}: {why}.")
