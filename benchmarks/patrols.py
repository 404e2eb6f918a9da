"""The fleet game as a campaign of years: an action and a note on each evening, and a story."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

import decklog
from benchmarks import fleet
from benchmarks.fleet import Damaged, Fire, State
from decklog.domain.chance.table import Table
from decklog.domain.log.events import Fact, NoteWritten
from decklog.domain.log.lanes import OPEN
from decklog.domain.play.referee import Environment, Referee
from decklog.domain.story.parts import Chapter, Passage, say
from decklog.domain.story.steps import StoryStep, cut, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.system import Systems
from decklog.projections.logbook import Logbook
from decklog.store.application import Database
from decklog.store.rows import StreamRow

MOVES_AN_ACTION = 333
"""With its note, an action is 1,000 entries."""
_HEAVY = 11


def action_of(state: State) -> int:
    return state.moves // MOVES_AN_ACTION + 1


class PatrolTeller(Storyteller[State]):
    def starts_afresh(self, previous: StoryStep[State], fact: Fact) -> bool:
        return previous.after.moves % MOVES_AN_ACTION == 0

    def chapters(self, steps: Sequence[StoryStep[State]]) -> Iterator[Chapter]:
        hits = facts_in(steps, Damaged)
        for action in cut(hits, lambda hit, _: hit[0].before.moves % MOVES_AN_ACTION == 0):
            (first, _), (last, _) = action[0], action[-1]
            told = tuple(
                say(f"Ship {hit.target} took {hit.points} points", step, main=True)
                for step, hit in action
                if hit.points >= _HEAVY
            )
            title = f"Action {action_of(first.before)}"
            yield Chapter(title, first.n, (Passage(first.n, told),), battle=title, pictured=last.n)


class Patrols(fleet.Fleet):
    storyteller = PatrolTeller()

    def carry_out(self, side: str, order: Fire, table: Table[State]) -> None:
        purpose = f"Raider{action_of(table.state)} fires on Ship {order.target}"
        table.declare(Damaged(order.target, table.roll(fleet.GUNNERY, purpose)))

    def chapter(self, view: State) -> str:
        return f"Action {action_of(view)}"


def _patrols() -> type[Patrols]:
    return Patrols


SYSTEMS = Systems({Patrols.name: _patrols})


def store_at(path: Path) -> decklog.Store:
    return decklog.Store(path, SYSTEMS)


def write(path: Path, entries: int) -> None:
    """Makes a campaign of so many entries, and then half an action more."""
    with store_at(path) as store:
        fleet.begin(store)
    database = Database(path)
    (listing,) = database.listings()
    log, actions = Logbook(database, listing, SYSTEMS), max(entries // 1_000, 2)
    for action in range(actions + 1):
        # The first entries have today's date, and a clock that goes back begins no new evening.
        day = (date.today() + timedelta(action + 1)).isoformat()
        views = log.loader.views()
        assert views.whole.host is not None
        keeper = database.keys.keeper(listing.stream, views.whole.id, views.whole.host.nonce)
        referee = Referee(views, keeper, Environment(f"{day}T12:00:00Z", day, secrets.token_bytes))
        referee.write(
            NoteWritten(fleet.GUNNER, f"A squally night off Île {action}.", "", day), OPEN
        )
        for move in range(MOVES_AN_ACTION // (1 if action < actions else 2)):
            referee.give(fleet.GUNNER, {"kind": "fire", "target": move % fleet.SHIPS}, None)
        database.save(*(StreamRow(listing.stream, entry.n, entry) for entry in referee.entries))
        log.loader.views(log.head())
    database.close()
