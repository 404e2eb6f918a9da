"""Gathers a dispute sheet from the entries around the one that is asked about."""

from collections.abc import Iterator, Sequence

from decklog.domain.campaign import Campaign, read_event
from decklog.domain.chance import likelihood
from decklog.domain.chance.cards import PACK, cards_left
from decklog.domain.chance.notation import Notation
from decklog.domain.chance.table import Pause
from decklog.domain.errors import DecklogError, Refused
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.narration import Line
from decklog.domain.play import free, orders
from decklog.domain.play.history import SET_UP, heading, order_around, record_of
from decklog.domain.play.transcript import Diverged, Transcript
from decklog.inquiry import charted, proof
from decklog.inquiry.disputes import disputes_in
from decklog.inquiry.explanation import Citation, Explanation
from decklog.inquiry.rolls import CHANCES, rule_named
from decklog.store.logbook import Logbook

_MOST_RESULTS = 12


def explain(log: Logbook, seat: str, n: int) -> Explanation:
    entry = next(log.entries_for(seat, log.entry_number(n) - 1, n))
    if entry.is_sealed:
        raise Refused(f"Entry {n} is sealed: only {entry.lane.split('.')[0]} may read it.")
    now = log.view(seat)
    # An opened entry of another side's makes sense only in the view that it was written for.
    reader = entry.lane if entry.lane in now.sides and seat != UMPIRE else seat
    order = n if heading(entry).kind == "order.given" else heading(entry).cause
    lines = _lines_of(log, seat, order, n)
    line = next(line for line in lines if line.n == n)
    roll = _roll_behind(line, lines)
    results = _results(roll or line, lines)
    first = (roll or line).n
    before, after = (
        log.view(reader, max(first - 1, 1)),
        log.view(reader, max([n, *(r.n for r in results)])),
    )
    game = before.game.current
    sheet = Explanation(
        campaign=now.title,
        n=n,
        text=line.text,
        time=line.time,
        situation=game.system.situation(game.state),
        order=_order_text(order, lines),
        results=tuple(f"Entry {r.n}: {r.text}" for r in results[:_MOST_RESULTS] if r.weight),
        changes=tuple(charted.differences(charted.cells(before.game), charted.cells(after.game))),
        proof=(proof.link(log, seat, entry),),
        not_proved=(
            "That the log was not rebuilt afterwards. A receipt that you kept shows that.",
        ),
        remarks=tuple(_remarks(log, seat, {n, first}, undone=line.undone)),
    )
    if order > SET_UP and not sheet.changes:
        before_it, after_it = (
            charted.cells(log.view(reader, at).game) for at in (order - 1, lines[-1].n)
        )
        sheet = sheet.but(order_changes=tuple(charted.differences(before_it, after_it)))
    if sheet.changes:
        views = (view.game.current for view in (before, after))
        sheet = sheet.but(scenes=tuple(each.scene() for each in views))
    if roll:
        sheet = _with_chance(sheet, log, seat, roll, lines, before)
    if order > SET_UP:
        sheet = _with_rerun(sheet, log, seat, order, lines[-1].n)
    return sheet.but(sound=all(step.holds for step in sheet.proof))


def _lines_of(log: Logbook, seat: str, order: int, n: int) -> list[Line]:
    """The order's own entry, if it can be read, and those that it caused."""
    if order <= SET_UP:
        return list(log.lines(seat, n, n))
    _, last = order_around(log, n) or (order, n)
    lines = log.lines(seat, order, last)
    return [x for x in lines if x.event and (x.n in (order, n) or x.event.get("cause") == order)]


def _order_text(order: int, lines: Sequence[Line]) -> str:
    if order <= SET_UP:
        return ""
    return f"Entry {order}. {lines[0].text if lines[0].n == order else 'The order is sealed.'}"


def _roll_behind(line: Line, lines: Sequence[Line]) -> Line | None:
    """For an order or an answer it is the next. For a result it is the latest."""
    rolls = [each for each in lines if each.kind in CHANCES]
    if line.kind in ("order.given", "order.paused", "order.resumed", "answer.given"):
        later = [roll for roll in rolls if roll.n > line.n]
        is_choice = line.kind != "order.given" and later and later[0].n > line.n + 3
        return None if is_choice else next(iter(later), None)
    return next((roll for roll in reversed(rolls) if roll.n <= line.n), None)


def _results(start: Line, lines: Sequence[Line]) -> list[Line]:
    """What was declared from there up to the next roll."""
    results = []
    for line in (line for line in lines if line.n >= start.n):
        if line.kind in CHANCES and line.n > start.n:
            break
        if line.kind.partition(".")[0] not in ("order", "answer", "dice", "card", "chance"):
            results.append(line)
    return results


def _with_chance(
    sheet: Explanation, log: Logbook, seat: str, roll: Line, lines: Sequence[Line], before: Campaign
) -> Explanation:
    entry: Entry = next(log.entries_for(seat, roll.n - 1, roll.n))
    chance = read_event(entry)
    assert isinstance(chance, events.Chance)
    left: Sequence[str] = PACK
    if isinstance(chance, events.CardDrawn):
        left = PACK if chance.shuffled else cards_left(before.cards_out.get(entry.lane, ()))
        table, (odds, outcome) = (
            likelihood.card_table(chance, left),
            likelihood.card_odds(chance, left),
        )
    else:
        order = (lines[0].event or {}).get("order", {})
        notation = Notation(free.ROLL, order["dice"]) if order.get("kind") == "roll" else None
        table, (odds, outcome) = (
            likelihood.dice_table(chance),
            likelihood.dice_odds(chance, notation),
        )
        each_die = chance.reading == "each" and len(chance.faces) > 1
        sheet = sheet.but(modifiers=chance.modifiers, each_die=each_die)
    rule = rule_named(chance.rule, log.systems)
    origins = ("published", "parent", "ruling", "house") if rule else ()
    proved, not_proved, warnings = proof.strength(log, seat, roll.n, chance)
    return sheet.but(
        roll=roll.n,
        thrown=roll.text,
        rule=chance.rule,
        title=rule.title if rule else "",
        purpose=chance.purpose,
        citations=tuple(Citation(o, getattr(rule, o)) for o in origins if getattr(rule, o)),
        table=tuple(table),
        odds=odds,
        outcome=outcome,
        source=chance.source,
        proof=(*proof.steps(log, seat, entry, chance, left), *sheet.proof),
        proved=proved,
        not_proved=not_proved,
        remarks=(*warnings, *sheet.remarks),
    )


def _with_rerun(sheet: Explanation, log: Logbook, seat: str, order: int, last: int) -> Explanation:
    """As in the audit, an order is run again only on all that it may have depended on."""
    doubt = "That the rules called for it: the order {}, so it was not run again."
    if not log.knows_all(seat, last):
        return sheet.but(
            not_proved=(*sheet.not_proved, doubt.format("may depend on sealed entries"))
        )
    record = record_of(log, order)
    given = orders.recorded_order(record.before.game, record.given)
    version = (
        free.VERSION
        if isinstance(given, free.FreeOrder)
        else record.before.game.current.system.version
    )
    if given is None or record.given.version != version:
        return sheet.but(
            not_proved=(*sheet.not_proved, doubt.format("was given under earlier rules"))
        )
    transcript = Transcript(record)
    working: tuple[str, ...] = ()
    try:
        orders.run(record.before, record.given.by, given, record.lane, transcript)
        transcript.finish()
    except Pause:
        pass
    except (Diverged, DecklogError) as fault:
        working = (f"they part at entry {getattr(fault, 'n', order)}",)
    claim = f"Run again on its recorded dice, the order at entry {order} writes the same entries."
    step = proof.Step(claim, working, not working)
    proved = (*sheet.proved, "The rules called for this, and give these results.")
    return sheet.but(proof=(*sheet.proof, step), proved=proved)


def _remarks(log: Logbook, seat: str, ns: set[int], *, undone: bool) -> Iterator[str]:
    if undone:
        yield "This entry has been undone by a rewind. It stays in the log, and no longer counts."
    yield from (str(dispute) for dispute in disputes_in(log, seat) if dispute.entry in ns)
