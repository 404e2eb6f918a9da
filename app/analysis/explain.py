"""Gathers a dispute sheet: the entry, what led to it, what followed from it, and the proof."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from decklog.analysis import proof, sheet_changes
from decklog.analysis.disputes import disputes_in
from decklog.analysis.explanation import ORIGINS, Cause, Citation, Explanation
from decklog.analysis.free_odds import free_odds
from decklog.analysis.tracing import Trace, Tracer
from decklog.audit.rules import is_self_contained, rules_for, run_again
from decklog.domain.chance import likelihood
from decklog.domain.chance.cards import PACK, cards_left
from decklog.domain.errors import DecklogError, Refused
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import SET_UP
from decklog.domain.log.lanes import UMPIRE, belongs_to, holds_only_notes, owner_of
from decklog.domain.narration.lines import LogLine
from decklog.domain.narration.throws import CHANCES, ROUTINE, rule_named
from decklog.domain.play import free, orders
from decklog.domain.play.history import order_around, record_of
from decklog.domain.play.transcript import Diverged
from decklog.projections.logbook import Logbook

LOOK_AHEAD = 1_000
"""So many entries after a throw's order are searched for results that came of it later."""

_NO_THROW = (
    "No throw decided this. The rules work it out from the orders and the position, "
    "which earlier throws may have shaped."
)
_NO_ONE_THROW = "No one throw decided this. These all had a part in it."
_NONE_SEEN = "No throw that you can see decided this."
_UNDECLARED = "The {} rules do not say which throws lead to which results, so none is named."
_REBUILT = "That the log was not rebuilt afterwards. A receipt that you kept shows that."
_UNDONE = "This entry has been undone. It stays in the log, and no longer counts."
_DIE_SEALED = "The die that picked this card is sealed until the campaign ends."
_EPILOGUE = "This is in the epilogue. It is unwitnessed, and has no bearing on the result."
_FREE_RESULTS = ("roll.read", "card.moved")
_NOT_RESULTS = ("order", "answer", "dice", "card", "chance")


def explain(log: Logbook, seat: str, n: int) -> Explanation:
    entry = _entry(log, seat, log.entry_number(n))
    if entry.is_sealed:
        raise Refused(f"Entry {n} is sealed: only {owner_of(entry.lane)} may read it.")
    return _Inquiry(log, seat, entry).sheet()


class _Inquiry:
    """One seat's inquiry into one entry.

    `_subject` is the entry itself, or the throw that it asks for or answers. `_order` is the order
    that was running, and `_lines` are those of that order's entries that the seat may read.
    """

    def __init__(self, log: Logbook, seat: str, entry: Entry) -> None:
        self._log, self._seat, self._entry, n = log, seat, entry, entry.n
        self._now = log.view(seat)
        self._order = _order_of(entry)
        first = last = n
        if self._order > SET_UP:
            first, last = self._order, (order_around(log, n) or (n, n))[1]
        every = list(log.lines(seat, first, last))
        self._lines = [
            x for x in every if x.event and (x.n in (first, n) or x.event.get("cause") == first)
        ]
        self._sealed = [x.n for x in every if not x.event and not holds_only_notes(x.lane)]
        self._line = next(line for line in every if line.n == n)
        self._subject = self._throw_asked_for() or self._line
        self._last = last
        self._viewpoint = self._side_written_for() or seat

    def sheet(self) -> Explanation:
        log, seat, line = self._log, self._seat, self._line
        game = self._game(line.n - 1).current
        sheet = Explanation(
            campaign=self._now.title,
            n=line.n,
            text=line.text,
            time=line.time,
            situation=game.system.situation(game.state),
            order=self._order_text(self._order),
            roll=self._subject.n if self._subject.kind in CHANCES else None,
            proof=(proof.link(log, seat, self._entry),),
            not_proved=(_REBUILT,),
        )
        sheet = self._with_causes_and_results(sheet)
        if self._order > SET_UP and not sheet.changes:
            whole = sheet_changes.changes([(self._game(self._order - 1), self._game(self._last))])
            sheet = sheet.but(order_changes=whole)
        if sheet.roll is not None:
            sheet = self._with_throw(sheet, sheet.roll)
        # Only the entry's own order is run again, and that of the decisive throw.
        asked_about = sorted({sheet.n, sheet.roll or sheet.n})
        for order in dict.fromkeys(_order_of(_entry(log, seat, n)) for n in asked_about):
            if order > SET_UP:
                sheet = self._with_rerun(sheet, order)
        sound = all(step.holds for step in sheet.proof)
        return sheet.but(
            sound=sound,
            proved=sheet.proved if sound else (),
            not_proved=(*sheet.not_proved, *_doubts_about_chain(sheet)),
            remarks=tuple(self._remarks(sheet)),
        )

    # What is being asked about

    def _throw_asked_for(self) -> LogLine | None:
        """The throw that a question, an answer, or the order for a free roll or card belongs to."""
        line = self._line
        if line.kind in _FREE_RESULTS:
            return self._throw_behind(line)
        throw = next((x for x in self._lines if x.n > line.n and x.kind in CHANCES), None)
        if throw is None or any(line.n < n < throw.n for n in self._sealed):
            return None
        if line.kind == "order.given":
            return throw if _field(throw, "rule") in free.NO_RULE else None
        pauses = [x for x in self._lines if x.n <= line.n and x.kind == "order.paused"]
        is_choice = bool(pauses) and _field(pauses[-1], "wants") == "choice"
        if line.kind == "chance.requested" or (line.kind in ROUTINE and not is_choice):
            return throw
        return None

    def _throw_behind(self, result: LogLine) -> LogLine | None:
        """The first throw of a roll that has been read, or the die that picked a deck's card."""
        earlier = [x for x in self._lines if x.n < result.n]
        if result.kind == "roll.read":
            return next((x for x in earlier if x.kind in CHANCES), None)
        since = takewhile(lambda x: not _field(x, "card"), reversed(earlier))
        return next((x for x in since if x.kind in CHANCES), None)

    def _side_written_for(self) -> str | None:
        """Another side's opened entry makes sense only in the view that it was written for.

        That view is used only if all that goes into it has been opened.
        """
        side, now = owner_of(self._entry.lane), self._now
        if belongs_to(self._seat, self._entry.lane) or side not in now.sides:
            return None
        secret = self._log.view(self._seat, self._last).secret_lanes
        theirs = (lane for lane in secret if belongs_to(side, lane))
        return side if all(now.opened.get(lane, 0) >= self._last for lane in theirs) else None

    # What led to it, and what followed from it

    def _with_causes_and_results(self, sheet: Explanation) -> Explanation:
        subject = self._subject
        if _field(subject, "rule") in free.NO_RULE:
            later = (x for x in self._lines if x.n > subject.n and x.kind in _FREE_RESULTS)
            named = (x for x in later if x.kind == "roll.read" or _field(x, "card"))
            return sheet.but(results=_told(islice(named, 1)))
        if subject.kind in ("table.set", "deck.set"):
            before, after = (self._log.view(self._seat, subject.n - i).shelf for i in (1, 0))
            name = str(_field(subject, "name"))
            return sheet.but(changes=sheet_changes.shelf_changes(before, after, name))
        if subject.kind in _FREE_RESULTS:
            is_drawn = _field(subject, "move") in ("drawn", "dealt")
            return sheet.but(reason=_DIE_SEALED if is_drawn else "", partly_hidden=is_drawn)
        if subject.kind == "order.given":
            span = self._game(subject.n - 1), self._game(self._last)
            return _with_results(sheet, filter(_is_result, self._lines), [span])
        last = self._last
        if subject.kind in CHANCES and self._viewpoint == self._seat:
            last = min(last + LOOK_AHEAD, self._now.head)
        tracer = Tracer(self._log, self._seat, self._viewpoint, last)
        own = [subject] if _is_result(subject) else []
        if trace := tracer.trace(subject.n):
            sheet = self._with_causes(sheet, trace)
            results = set(tracer.results(subject.n, last))
            own += (line for line in self._lines if line.n in results)
            later = (self._line_at(n) for n in sorted(results) if n > self._last)
            standing = (x for x in later if subject.undone or not x.undone)
            sheet = sheet.but(later_results=_told(standing))
        elif tracer.event(subject.n):
            sheet = self._with_neighbours(sheet)
        folded = filter(None, (tracer.folded(line.n) for line in own))
        return _with_results(sheet, own, [(each.before, each.after) for each in folded])

    def _with_causes(self, sheet: Explanation, trace: Trace) -> Explanation:
        roll = next((each.n for each in trace.line if each.is_throw()), None)
        chain = [self._line_at(n) for n in sorted(trace.causes) if n != self._subject.n]
        reason = trace.causes[trace.line[0].n].why
        if roll is None:
            reason = next(filter(None, (trace.causes[each.n].why for each in trace.line)), "")
        if roll is None and not reason:
            has_throws = any(line.kind in CHANCES for line in chain)
            reason = _NONE_SEEN if trace.hidden else _NO_ONE_THROW if has_throws else _NO_THROW
        during = {n: self._order_text(n) for n in {_cause(line) for line in chain}}
        origin = trace.line[-1]
        order = 0 if trace.causes[origin.n].unordered else origin.event.cause
        whys = {n: "" if each.why == reason else each.why for n, each in trace.causes.items()}
        return sheet.but(
            roll=roll,
            reason=reason,
            chain=tuple(Cause(x.n, x.kind, x.text, during[_cause(x)], whys[x.n]) for x in chain),
            order=self._order_text(order),
            during="" if order == self._order else sheet.order,
            partly_hidden=trace.hidden or self._order in self._sealed,
        )

    def _with_neighbours(self, sheet: Explanation) -> Explanation:
        """Where a rule set declares no causes, all that is known is what was written near by."""
        n = self._subject.n
        if self._subject.kind in CHANCES:
            nearby = [x for x in self._lines if x.n > n and _is_result(x)]
        else:
            nearby = [x for x in self._lines if x.n < n and x.kind in CHANCES]
        return sheet.but(
            reason=_UNDECLARED.format(self._game(n - 1).current.system.name),
            nearby=tuple(f"Entry {line.n}: {line.text}" for line in nearby),
            traced=False,
            partly_hidden=any(sealed < n for sealed in self._sealed),
        )

    # The decisive throw

    def _with_throw(self, sheet: Explanation, roll: int) -> Explanation:
        log, seat = self._log, self._seat
        entry = _entry(log, seat, roll)
        chance = read_event(entry)
        assert isinstance(chance, events.Chance)
        left: Sequence[str] = PACK
        table: Sequence[likelihood.TableRow]
        if isinstance(chance, events.CardDrawn):
            if not chance.shuffled:
                # Whoever may read a card may read all those that came before it in its lane.
                left = cards_left(log.view(UMPIRE, roll - 1).cards_out.get(entry.lane, ()))
            table = likelihood.card_table(chance, left)
            odds, outcome = likelihood.card_odds(chance, left)
        else:
            if chance.rule in (free.ROLL, free.TABLE, free.DECK):
                odds, outcome, table, about = free_odds(log, seat, entry, self._entries())
                sheet = sheet.but(reason=" ".join(about))
            else:
                table = likelihood.dice_table(chance)
                odds, outcome = likelihood.dice_odds(chance)
            each_die = chance.reading == "each" and len(chance.faces) > 1
            sheet = sheet.but(modifiers=chance.modifiers, each_die=each_die)
        rule = rule_named(chance.rule, log.systems)
        steps = list(proof.steps(log, seat, entry, chance, left))
        proved, not_proved, warnings = proof.strength(log, seat, roll, chance)
        if roll != sheet.n:
            steps.append(proof.link(log, seat, entry))
            proved, warnings = _as_to(roll, proved), _as_to(roll, warnings)
        return sheet.but(
            thrown=self._line_at(roll).text,
            rule=chance.rule,
            title=rule.title if rule else "",
            purpose=chance.purpose,
            citations=tuple(Citation(o, getattr(rule, o)) for o in ORIGINS if getattr(rule, o, "")),
            table=tuple(table),
            odds=odds,
            outcome=outcome,
            source=chance.source,
            proof=(*steps, *sheet.proof),
            proved=proved,
            not_proved=not_proved,
            remarks=warnings,
        )

    # Running an order again

    def _with_rerun(self, sheet: Explanation, order: int) -> Explanation:
        """As in the audit, an order is run again only on all that it may have depended on."""

        def not_run(why: str) -> Explanation:
            doubt = f"That the rules give what is recorded for the order at entry {order}. It {why}"
            return sheet.but(not_proved=(*sheet.not_proved, f"{doubt}, so it was not run again."))

        log, seat = self._log, self._seat
        _, last = order_around(log, order) or (order, order)
        record = record_of(log, order) if self._line_at(order).event else None
        if not (record and (is_self_contained(record) or log.knows_all(seat, last))):
            return not_run("may depend on sealed entries")
        given = orders.recorded_order(record.before.game, record.given.order)
        _, version = rules_for(record)
        if given is None or record.given.version != version:
            return not_run("was given under earlier rules")
        working: tuple[str, ...] = ()
        try:
            run_again(record, given)
        except (Diverged, DecklogError) as fault:
            working = (f"they part at entry {getattr(fault, 'n', order)}",)
        named = f"the order at entry {order}"
        claim = f"Run again on its recorded dice, {named} writes the same entries."
        gives = f"give what is recorded for {named}"
        if sheet.roll and _order_of(_entry(log, seat, sheet.roll)) == order:
            gives = f"call for the throw at entry {sheet.roll}, and {gives}"
        proved = f"From the position that the log then shows, the rules {gives}."
        if isinstance(given, free.FreeOrder):
            proved = f"The log has just what {named} asked for."
        step = proof.ProofStep(claim, working, not working)
        return sheet.but(proof=(*sheet.proof, step), proved=(*sheet.proved, proved))

    # Reading the log

    def _remarks(self, sheet: Explanation) -> Iterator[str]:
        yield from sheet.remarks
        if _field(self._lines[0], "epilogue"):
            yield _EPILOGUE
        if self._line.undone:
            yield _UNDONE
        about = {sheet.n, sheet.roll, *(cause.n for cause in sheet.chain)}
        disputes = disputes_in(self._log, self._log.view(self._seat))
        yield from (str(each) for each in disputes if each.entry in about)

    def _entries(self) -> list[Entry]:
        """The entries behind `_lines`."""
        wanted = {line.n for line in self._lines}
        stretch = self._log.entries_for(self._seat, min(wanted) - 1, max(wanted))
        return [entry for entry in stretch if entry.n in wanted]

    def _game(self, n: int) -> Game:
        return self._log.view(self._viewpoint, max(n, 1)).game

    def _line_at(self, n: int) -> LogLine:
        near = next((line for line in self._lines if line.n == n), None)
        return near or next(self._log.lines(self._seat, n, n))

    def _order_text(self, order: int) -> str:
        if order <= SET_UP:
            return ""
        line = self._line_at(order)
        return f"Entry {order}. {line.text if line.event else 'The order is sealed.'}"


def _with_results(
    sheet: Explanation, results: Iterable[LogLine], steps: Sequence[tuple[Game, Game]]
) -> Explanation:
    """`steps` has the game on each side of each change that the entry brought about."""
    sheet = sheet.but(results=_told(results), changes=sheet_changes.changes(steps))
    if not sheet.changes:
        return sheet
    return sheet.but(scenes=(steps[0][0].current.scene(), steps[-1][1].current.scene()))


def _doubts_about_chain(sheet: Explanation) -> Iterator[str]:
    if any(cause.kind in CHANCES and cause.n != sheet.roll for cause in sheet.chain):
        yield "Anything about the other throws that are listed. Each has its own sheet."
    if sheet.chain:
        yield "Which entries led to which. That is the rule set's reading of the log."


def _as_to(roll: int, sentences: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"As to entry {roll}, {each[0].lower()}{each[1:]}" for each in sentences)


def _told(results: Iterable[LogLine]) -> tuple[str, ...]:
    return tuple(f"Entry {line.n}: {line.text}" for line in results if line.weight)


def _entry(log: Logbook, seat: str, n: int) -> Entry:
    return next(log.entries_for(seat, n - 1, n))


def _order_of(entry: Entry) -> int:
    head = heading(entry)
    return entry.n if head.kind == "order.given" else head.cause


def _is_result(line: LogLine) -> bool:
    return line.kind.partition(".")[0] not in _NOT_RESULTS


def _field(line: LogLine, name: str) -> object:
    return (line.event or {}).get(name)


def _cause(line: LogLine) -> int:
    return int((line.event or {}).get("cause", 0))
