"""Play by file. A player's commands go to the host as a few lines of JSON."""

from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from pathlib import Path
from warnings import warn

import msgspec

from decklog.domain.errors import Advice, BadInput, DecklogError, OutOfDate, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log.canonical import canonical
from decklog.domain.log.entries import heading, read_event
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.play import orders
from decklog.importers.files import LARGEST, read_text
from decklog.service import commands
from decklog.service.backend import Backend, LocalBackend
from decklog.service.logbook import Logbook
from decklog.store.files import write_file
from decklog.store.rows import CommandResult

FORMAT = 1
MOST_COMMANDS = 1_000


class Cover(Frozen, tag_field="decklog", tag="orders"):
    """The first line: whose they are, and the entry of the log that they were written on."""

    format: int
    campaign: str
    side: str
    n: int
    link: str


class Outbox(LocalBackend):
    """In place of carrying a command out, it adds it to a file."""

    def __init__(self, logbook: Logbook, path: Path) -> None:
        super().__init__(logbook)
        self.path = path

    def submit(
        self,
        seat: str,
        command: commands.Command,
        key: str | None = None,
        expect: int | None = None,
        player: str = "",
        owner: str = "",
    ) -> CommandResult:
        """Only the first order can be checked here: the rest depend on dice yet to be thrown."""
        view = self._log.view(seat)
        if seat == UMPIRE or (seat == PLAYER and view.sides):
            raise Refused("Orders by file come from one side. Say which, with --as SIDE.")
        if isinstance(command, commands.PlayAutomaton | commands.WitnessCommand):
            raise Refused("That cannot be sent by file.")
        commands.check_allowed(seat, "", command)
        cover = Cover(FORMAT, view.id, seat, view.head, view.link)
        before, earlier = _read(self.path) if self.path.exists() else (cover, [])
        earlier = earlier if before == cover else []
        if isinstance(command, commands.GiveOrder):
            order = orders.read_order(view.game, command.order)
            if not any(
                isinstance(each, commands.GiveOrder | commands.GiveAnswer) for each in earlier
            ):
                orders.check(view, seat, view.game.dated(seat, order, date.today().isoformat()))
        lines = [canonical(line) + b"\n" for line in (cover, *earlier, command)]
        if sum(map(len, lines)) > LARGEST:
            raise Refused(f"{self.path} has no room for that. Send it, and start another file.")
        write_file(self.path, lines, keep_old=True)
        return CommandResult(view.head + 1, view.head)


def receive(log: Logbook, desk: Backend, path: Path, sender: str) -> Iterator[CommandResult]:
    """Each command is committed by itself, and a file that is received twice is done once."""
    cover, sent = _read(path)
    now = log.view(UMPIRE)
    if cover.campaign != now.id:
        raise Refused(f"{path} holds orders for another campaign.")
    if cover.side != sender:
        raise Refused(f"{path} holds orders for {cover.side}, and not for {sender}.")
    if not any(entry.link == cover.link for entry in log.entries(cover.n - 1, cover.n)):
        raise Refused(f"{path} was written on an entry {cover.n} that this log does not have.")
    keys = (sha256(canonical([cover, sent[: i + 1]])).hexdigest() for i in range(len(sent)))
    for number, (command, key) in enumerate(zip(sent, keys, strict=True), start=1):
        try:
            commands.check_allowed(sender, "", command)
            yield (
                _first(log, desk, cover, command, key)
                if number == 1
                else desk.submit(sender, command, key)
            )
        except DecklogError as fault:
            done = f" The {number - 1} before it stand{'s' * (number == 2)}." * (number > 1)
            raise Refused(f"{path}, command {number} of {len(sent)}: {fault}{done}") from None


def _first(
    log: Logbook, desk: Backend, cover: Cover, command: commands.Command, key: str
) -> CommandResult:
    """If its side has given other orders since, it is done only in the sense of having been."""
    since = (entry for entry in log.entries(cover.n) if heading(entry).kind == "order.given")
    givers = {getattr(read_event(entry), "by", "") for entry in since}
    try:
        deed = desk.submit(cover.side, command, key, cover.n if cover.side in givers else None)
    except OutOfDate:
        raise OutOfDate(
            f"{cover.side} has given other orders since entry {cover.n}. Send a new export."
        ) from None
    if givers and cover.side not in givers:
        warn(
            Advice(
                f"There has been other play since entry {cover.n}, which its sender had not seen."
            ),
            stacklevel=1,
        )
    return deed


def _read(path: Path) -> tuple[Cover, list[commands.Command]]:
    first, *rest = [line for line in read_text(path, exactly=True).split("\n") if line.strip()] or [
        ""
    ]
    try:
        cover = msgspec.json.decode(first, type=Cover)
        if cover.format != FORMAT:
            raise BadInput(f"{path} was written by a newer Decklog. Upgrade to read it.")
        decode = msgspec.json.Decoder(commands.Command).decode
        sent: list[commands.Command] = [decode(line) for line in rest[: MOST_COMMANDS + 1]]
    except (msgspec.DecodeError, RecursionError):
        raise BadInput(f"{path} is not a whole file of Decklog orders.") from None
    if not 1 <= len(sent) <= MOST_COMMANDS or not 1 <= cover.n < 2**53:
        raise BadInput(
            f"{path} must hold from 1 to {MOST_COMMANDS:,} commands, written on an entry."
        )
    return cover, sent
