"""Runs the orders behind a dispute sheet again, and says exactly what that establishes."""

from decklog.analysis.explanation import Explanation
from decklog.analysis.proof import ProofStep
from decklog.analysis.rolls import CHANCES
from decklog.domain.chance.table import AnswerNeeded
from decklog.domain.errors import DecklogError
from decklog.domain.log.entries import heading
from decklog.domain.log.events import SET_UP
from decklog.domain.play import free, orders
from decklog.domain.play.history import order_around, record_of
from decklog.domain.play.transcript import Diverged, Transcript
from decklog.service.logbook import Logbook


def with_reruns(sheet: Explanation, log: Logbook, seat: str) -> Explanation:
    """It runs the entry's own order and that of the decisive throw, and no other."""
    entries: dict[int, list[int]] = {}
    for n in sorted({sheet.n, sheet.roll or sheet.n}):
        head = heading(next(log.entries_for(seat, n - 1, n)))
        entries.setdefault(n if head.kind == "order.given" else head.cause, []).append(n)
    for order, ns in entries.items():
        if order > SET_UP:
            sheet = _with_rerun(sheet, log, seat, order, ns)
    doubts = []
    if any(cause.kind in CHANCES and cause.n != sheet.roll for cause in sheet.chain):
        doubts.append("Anything about the other throws that are listed. Each has its own sheet.")
    if sheet.chain:
        doubts.append("Which entries led to which. That is the rule set's reading of the log.")
    return sheet.but(not_proved=(*sheet.not_proved, *doubts))


def _with_rerun(
    sheet: Explanation, log: Logbook, seat: str, order: int, ns: list[int]
) -> Explanation:
    """As in the audit, an order is run again only on all that it may have depended on."""

    def not_run(why: str) -> Explanation:
        doubt = f"That the rules give what is recorded for the order at entry {order}. It {why}"
        return sheet.but(not_proved=(*sheet.not_proved, f"{doubt}, so it was not run again."))

    _, last = order_around(log, order) or (order, order)
    if not log.knows_all(seat, last):
        return not_run("may depend on sealed entries")
    record = record_of(log, order)
    given = orders.recorded_order(record.before.game, record.given)
    is_free = isinstance(given, free.FreeOrder)
    version = free.VERSION if is_free else record.before.game.current.system.version
    if given is None or record.given.version != version:
        return not_run("was given under earlier rules")
    transcript = Transcript(record)
    working: tuple[str, ...] = ()
    try:
        orders.run(record.before, record.given.by, given, record.lane, transcript)
        transcript.finish()
    except AnswerNeeded:
        pass
    except (Diverged, DecklogError) as fault:
        working = (f"they part at entry {getattr(fault, 'n', order)}",)
    claim = f"Run again on its recorded dice, the order at entry {order} writes the same entries."
    proved = _established(sheet, order, ns, is_free=is_free)
    return sheet.but(
        proof=(*sheet.proof, ProofStep(claim, working, not working)), proved=(*sheet.proved, proved)
    )


def _established(sheet: Explanation, order: int, ns: list[int], *, is_free: bool) -> str:
    if is_free:
        return f"The log has just what the order at entry {order} asked for."
    gives = f"give what is recorded for the order at entry {order}"
    if sheet.roll in ns:
        gives = f"call for the throw at entry {sheet.roll}, and {gives}"
    return f"From the position that the log then shows, the rules {gives}."
