"""The journal as a story: a chapter for each turn. Only the players know why a thing was done."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from decklog.domain.story.parts import Chapter, Combatant, Passage, Sentence, say
from decklog.domain.story.steps import Step, cut, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import clauses, some
from decklog.domain.systems.journal import model
from decklog.domain.systems.journal.model import Counter, State
from decklog.domain.systems.journal.narration import turn_title
from decklog.domain.words import listed, sentence, side_title

Steps = Sequence[Step[State]]


class JournalTeller(Storyteller[State]):
    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        for turn in cut(steps, lambda step: isinstance(step.event, model.TurnBegun)):
            first, last = turn[0], turn[-1]
            title = turn_title(last.after.turn, last.after.heading)
            passages = tuple(Passage(run[0].n, tuple(_told(run))) for run in _paragraphs(turn))
            yield Chapter(title, first.n, passages, pictured=last.n if last.after.counters else 0)

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        for step, _ in facts_in(steps, model.Ended):
            yield say(f"the campaign lasted {some(step.after.turn, 'turn')}", step)

    def forces(self, view: State) -> Iterator[Combatant]:
        """None is ever `lost`: a counter may leave the map for any reason."""
        for counter in view.counters:
            yield Combatant(
                counter.name, counter.side, "counter", "", counter.remarks, vessel=False
            )


def _paragraphs(turn: Steps) -> Iterator[Steps]:
    """A gap in the entries may be a roll or a note, which goes between paragraphs."""
    ends = {step.n + 2 for step in turn} | {step.n + 1 for step in turn}
    return cut(turn, lambda step: step.n not in ends)


def _told(steps: Steps) -> Iterator[Sentence]:
    """Facts of one kind that follow one another share a sentence."""
    for _, group in groupby(steps, lambda step: type(step.event)):
        run = list(group)
        match run[0].event:
            case model.PositionTaken():
                if counters := run[-1].after.counters:
                    text = f"the map began with {_standing(counters, run[-1].after)}"
                    yield say(text, run, main=True)
            case model.Placed():
                placed = [fact.counter for _, fact in facts_in(run, model.Placed)]
                yield say(f"on to the map came {_standing(placed, run[-1].after)}", run, main=True)
            case model.Moved():
                yield say(_moves(run), run, main=True)
            case model.Ended() as end:
                result = f" {sentence(end.result)}" * bool(end.result)
                yield say(f"there the campaign ended.{result}", run, main=True)
            case model.Marked() | model.Revealed() | model.Removed():
                yield say(clauses([_change(step) for step in run]), run, main=True)


def _standing(counters: Sequence[Counter], state: State) -> str:
    """`Guns and Guards at Bridge, and Scouts hidden at B2`."""
    groups: dict[str, list[str]] = {}
    for counter in counters:
        where = f"{'hidden ' * counter.hidden}at {_place(counter.at, state)}"
        groups.setdefault(where, []).append(_name(counter, state))
    return clauses([f"{listed(names)} {where}" for where, names in groups.items()])


def _moves(run: Steps) -> str:
    """Each counter's moves are one march, and those that marched alike are told together."""
    routes: dict[str, list[str]] = {}
    for step, fact in facts_in(run, model.Moved):
        route = routes.setdefault(_name(fact.counter, step.after), [_place(fact.start, step.after)])
        route.append(_place(fact.counter.at, step.after))
    marches: dict[str, list[str]] = {}
    for name, (start, *between, end) in routes.items():
        way = f" by way of {listed(between)}" * bool(between)
        marches.setdefault(f"from {start} to {end}{way}", []).append(name)
    parts = enumerate(marches.items())
    return clauses([f"{listed(names)} {'moved ' * (not i)}{way}" for i, (way, names) in parts])


def _change(step: Step[State]) -> str:
    """No verb here has to agree with a name, which may be `Guards` as well as `Bismarck`."""
    fact = step.event
    assert isinstance(fact, model.Marked | model.Revealed | model.Removed)
    name, at = _name(fact.counter, step.before), _place(fact.counter.at, step.before)
    if isinstance(fact, model.Marked):
        mark = fact.counter.remarks
        return f"{name} took the mark “{mark}”" if mark else f"the mark on {name} was rubbed out"
    did = "came to light" if isinstance(fact, model.Revealed) else "left the map"
    return f"{name} {did} at {at}"


def _name(counter: Counter, state: State) -> str:
    """With its side, if another has a counter of the same name."""
    twins = any(c.name == counter.name and c.side != counter.side for c in state.counters)
    return f"{side_title(counter.side)} {counter.name}".strip() if twins else counter.name


def _place(square: str, state: State) -> str:
    return next((place.name for place in state.scenario.places if place.at == square), square)
