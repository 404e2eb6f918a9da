"""Settling disputes: finding a roll, its dispute sheet, rulings, and retyping a die."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from markupsafe import Markup

from decklog.analysis.disputes import Dispute, disputes_in
from decklog.analysis.explain import explain
from decklog.analysis.rolls import RollFilter, find_rolls
from decklog.console.address import Address
from decklog.console.messages import Download
from decklog.console.screens import log
from decklog.console.visit import Visit, act, download, panel
from decklog.domain.errors import BadInput, OutOfDate, Refused
from decklog.domain.log.events import DisputeRuled
from decklog.domain.log.lanes import OPEN, PLAYER, UMPIRE, owner_of
from decklog.domain.narration.corrections import party
from decklog.domain.narration.throws import CHANCES, rule_named
from decklog.domain.play import free
from decklog.domain.play.corrections import check_dispute
from decklog.domain.schema import conform
from decklog.service import commands
from decklog.session.undo import losses

_PAGE = 40
_MOVED_ON = "Play has moved on since you were asked, so nothing was retyped."


def rolls(visit: Visit) -> Markup:
    view = visit.session.view(visit.head)
    systems = (game.system for game in (view.game, view.game.battle) if game)
    keys = (*(key for system in systems for key in system.rules), *free.NO_RULE[:-1])
    rules = {key: rule.title for key in keys if (rule := rule_named(key, view.systems))}
    sides = {side: visit.title_of(side) for side in (*view.sides, UMPIRE)}
    return visit.render("rolls", rules=dict(sorted(rules.items(), key=lambda r: r[1])), sides=sides)


@panel
def found(visit: Visit) -> Markup:
    """A page of the throws and cards that fit the address, the latest first."""
    address, session = visit.address, visit.session
    ship, rule, side, date = (address[k].strip() or None for k in ("ship", "rule", "by", "date"))
    asked = RollFilter(ship, rule, side, address.number("turn") if address["turn"] else None, date)
    lines = find_rolls(session.log, session.seat, asked, address.number("before") or None, _PAGE)
    return visit.render(
        "rolls_found",
        lines=lines[::-1],
        earlier=address.but(before=lines[0].n) if len(lines) == _PAGE else None,
        explain=f"{address.to('dice')}&explain=",
        shown=log.faces,
    )


def docket(visit: Visit) -> Markup:
    """The list of disputes or, if the address names an entry, that entry's sheet."""
    if not visit.address["explain"]:
        return visit.render("disputes", disputes=_disputes(visit)[::-1], who=_namer(visit))
    session, address = visit.session, visit.address
    n = address.number("explain")
    if not 1 <= n <= visit.head:
        return Markup('<p class="callout">There is no entry {}. The last is {}.</p>').format(
            n, visit.head
        )
    line, retyping = next(session.lines(n, n)), address.number("retype")
    is_current = retyping and address.number("asked") == visit.head
    return visit.render(
        "dispute_sheet",
        line=line,
        faces=log.faces(line)[:24],
        owner=_namer(visit)(owner_of(line.lane)) if line.event is None else "",
        retyping=retyping,
        cost=(losses(session, retyping) or "No later order is undone.") if is_current else "",
        alone=session.view(visit.head).has_authority(session.seat),
    )


@panel
def sheet(visit: Visit) -> Markup:
    """All that is known of an entry, and what this seat may do about it."""
    session, n = visit.session, visit.address.number("explain")
    now, is_sealed = session.view(visit.head), next(session.lines(n, n)).event is None
    told = None if is_sealed else explain(session.log, session.seat, n)
    roll = told.roll if told else None
    disputes = [
        each for each in _disputes(visit) if each.entry in (n, roll) or n in (each.n, each.ruled)
    ]
    is_typed = told and roll and told.source == "table" and not now.is_undone(roll)
    return visit.render(
        "dispute_evidence",
        n=n,
        sheet=told,
        throws=[c for c in told.chain if c.kind in CHANCES and c.n != n][-_PAGE:] if told else (),
        disputes=[(each, list(_verdicts(visit, each))) for each in disputes],
        may_act=visit.may_write and (session.seat != PLAYER or now.has_authority(PLAYER)),
        typed=roll if is_typed else 0,
        needs_umpire=is_typed
        and _is_secret(visit, roll or n)
        and not now.has_authority(session.seat),
        who=_namer(visit),
    )


def _disputes(visit: Visit) -> list[Dispute]:
    return disputes_in(visit.session.log, visit.session.view(visit.head))


def _namer(visit: Visit) -> Callable[[str], str]:
    return lambda seat: party(seat, visit.title_of(seat) if seat in visit.view.sides else "")


def _verdicts(visit: Visit, dispute: Dispute) -> Iterator[bool]:
    """Yields True if this seat may uphold the dispute, and False if it may dismiss it."""
    view, seat = visit.session.view(visit.head), visit.session.seat
    for upheld in (True, False) if visit.may_write else ():
        with suppress(Refused):
            check_dispute(view, DisputeRuled(seat, dispute.n, upheld, "A reason"))
            yield upheld


@act
def object_to(visit: Visit) -> None:
    visit.submit(commands.RaiseDispute(visit.address.number("explain"), str(visit.values["text"])))
    visit.say("Your dispute is on the record.")


@act
def rule(visit: Visit) -> None:
    values = visit.values
    n, upheld = conform(values["dispute"], int), bool(values["upheld"])
    visit.submit(commands.RuleOnDispute(n, upheld, str(values["text"])))
    visit.say("The ruling is on the record. By itself it changes nothing in the game.")


@act
def save(visit: Visit) -> Download:
    session, n = visit.session, visit.address.number("explain")
    return download(f"{session.name} entry {n}.html", explain(session.log, session.seat, n).save)


@act
def ask_to_retype(visit: Visit) -> Address:
    """Writes nothing. The address keeps the last entry, so that no more is undone than was said."""
    if not (shown := str(visit.values["shown"]).strip()):
        raise BadInput("Type what it really showed.")
    return visit.address.but(retype=visit.values["roll"], shown=shown[:1_000], asked=visit.head)


@act
def retype(visit: Visit) -> Address:
    address = visit.address
    if not (asked := address.number("asked")):
        raise BadInput("First say what it really showed.")
    try:
        command = commands.Retype(address["shown"], "mistyped", address.number("retype"))
        written = visit.submit(command, asked)
    except OutOfDate:
        raise OutOfDate(_MOVED_ON) from None
    if visit.session.view().proposal:
        visit.say("The other players have been asked to agree.")
    else:
        visit.say(" ".join(line.text for line in written.lines if line.kind in CHANCES))
    is_free = any(line.event and line.event.get("rule") in free.NO_RULE for line in written.lines)
    return address.to("dice" if is_free else "play")


def _is_secret(visit: Visit, n: int) -> bool:
    return any(line.lane != OPEN for line in visit.session.lines(n, n))
