"""The journal as a story: a chapter for each turn. Only the players know why a thing was done."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat

from decklog.domain.log.events import Fact
from decklog.domain.story.parts import Chapter, Combatant, Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, cut, cut_at, facts_in, grouped
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import clauses, some
from decklog.domain.systems.journal import rules
from decklog.domain.systems.journal.model import Counter, State
from decklog.domain.systems.journal.setting_up import PositionTaken
from decklog.domain.words import listed, sentence, side_title

Steps = Sequence[StoryStep[State]]


class JournalTeller(Storyteller[State]):
    may_break_off = True

    def starts_afresh(self, previous: StoryStep[State], fact: Fact) -> bool:
        return isinstance(fact, rules.TurnBegun)

    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        for turn in cut_at(steps, rules.TurnBegun):
            first, last = turn[0], turn[-1]
            passages = tuple(Passage(run[0].n, tuple(_told(run))) for run in _paragraphs(turn))
            pictured = last.n if last.after.counters else 0
            yield Chapter(last.after.title, first.n, passages, pictured=pictured)

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        for step, _ in facts_in(steps, rules.Ended):
            yield say(f"the campaign lasted {some(step.after.turn, 'turn')}", step)

    def forces(self, view: State) -> Iterator[Combatant]:
        """None is ever `lost`: a counter may leave the map for any reason."""
        for each in view.counters:
            yield Combatant(each.name, each.side, "counter", standing=each.remarks, vessel=False)


def _paragraphs(turn: Steps) -> Sequence[Steps]:
    """An order and its fact are two entries. A longer gap may hold a roll, which goes between."""
    return cut(turn, lambda step, paragraph: step.n - paragraph[-1].n > 2)


def _told(steps: Steps) -> Iterator[Sentence]:
    """Facts of one kind that follow one another share a sentence."""
    for _, group in groupby(steps, lambda step: type(step.event)):
        run = list(group)
        match run[0].event:
            case PositionTaken():
                if counters := run[-1].after.counters:
                    yield say(_standing(counters, "began", run[-1].after), run, main=True)
            case rules.Placed():
                placed = [fact.counter for _, fact in facts_in(run, rules.Placed)]
                yield say(_standing(placed, "entered play", run[-1].after), run, main=True)
            case rules.Moved():
                yield say(_moves(run), run, main=True)
            case rules.Ended() as end:
                result = f" {sentence(end.result)}" if end.result else ""
                yield say(f"there the campaign ended.{result}", run, main=True)
            case rules.Marked() | rules.Revealed() | rules.Removed():
                yield say(clauses(_change(step, run[0].before) for step in run), run, main=True)


def _standing(counters: Sequence[Counter], verb: str, state: State) -> str:
    def where(counter: Counter) -> str:
        return f"{'hidden ' if counter.hidden else ''}at {_place(counter.at, state)}"

    return _together(verb, {_name(counter, state): where(counter) for counter in counters})


def _moves(run: Steps) -> str:
    """Each counter's moves are one march."""
    routes: dict[str, list[str]] = {}
    for step, fact in facts_in(run, rules.Moved):
        route = routes.setdefault(_name(fact.counter, step.after), [_place(fact.start, step.after)])
        route.append(_place(fact.counter.at, step.after))
    marches = {
        name: f"from {start} to {end}" + (f" by way of {listed(between)}" if between else "")
        for name, (start, *between, end) in routes.items()
    }
    return _together("moved", marches)


def _together(verb: str, phrases: dict[str, str]) -> str:
    """Joins names that share a phrase: `Guns and Guards began at Bridge, and Scouts at B2`."""
    alike = grouped(phrases, lambda name: phrases[name])
    verbs = chain([f"{verb} "], repeat(""))
    return clauses(f"{listed(names)} {next(verbs)}{phrase}" for phrase, names in alike.items())


def _change(step: StoryStep[State], state: State) -> str:
    """No verb here has to agree with a name, which may be `Guards` as well as `Bismarck`."""
    fact = step.event
    assert isinstance(fact, rules.Marked | rules.Revealed | rules.Removed)
    name, at = _name(fact.counter, state), _place(fact.counter.at, state)
    if isinstance(fact, rules.Marked):
        mark = fact.counter.remarks
        return f"{name} took the mark “{mark}”" if mark else f"the mark on {name} was rubbed out"
    did = "came to light" if isinstance(fact, rules.Revealed) else "left the map"
    return f"{name} {did} at {at}"


def _name(counter: Counter, state: State) -> str:
    """The counter's name, after its side if another side has one of the same name."""
    twins = any(other.side != counter.side for other in state.called(counter.name))
    return f"{side_title(counter.side)} {counter.name}".strip() if twins else counter.name


def _place(square: str, state: State) -> str:
    return next((place.name for place in state.scenario.places if place.at == square), square)
