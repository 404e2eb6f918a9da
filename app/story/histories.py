"""The orders of battle, with what befell each unit."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from decklog.domain.frozen import Frozen
from decklog.domain.game import Game
from decklog.domain.story.parts import Chapter, Combatant, Sentence
from decklog.domain.words import capitalised, listed, sentence
from decklog.story.reading import Reading, teller_of

Key = tuple[str, str]
"""A unit's side and name."""


class UnitHistory(Frozen):
    """A unit as it was last seen. Its `marks` tell what it did and suffered, in order."""

    unit: Combatant
    marks: tuple[Sentence, ...] = ()


class Force(Frozen):
    """One side's units. `title` is the side's name, as a heading."""

    side: str
    title: str
    units: tuple[UnitHistory, ...]


def forces(reading: Reading, chapters: Sequence[Chapter], first: int = 0) -> tuple[Force, ...]:
    """Every unit that took part in these chapters, from that entry on."""
    first = first or reading.first
    units: dict[Key, Combatant] = {}
    marks: defaultdict[Key, list[Sentence]] = defaultdict(list)
    destroyed: set[Key] = set()
    gone = {key for key, unit in _units(reading.game_at(first - 1)) if unit.lost and first > 1}
    thread = reading.campaign
    mergers = {step.n: ends for step in thread.steps if (ends := thread.teller.merged(step))}
    for chapter in chapters:
        changes: dict[Key, Sentence] = {}
        hurt = {key for key, unit in units.items() if unit.standing}
        moments = {chapter.first, chapter.pictured, *(told.n for told in chapter.of_play())}
        moments |= {n for n in mergers if chapter.first <= n <= chapter.last}
        for n in sorted(n for n in moments if n >= first):
            for key, end in mergers.get(n, {}).items():
                if key in units:
                    units[key] = units[key].but(standing=end)
                    # It is marked at once, since a new unit may take its name in this chapter.
                    marks[key] += filter(None, [changes.pop(key, None)])
                    marks[key].append(Sentence(sentence(end), (n,)))
            for key, unit in _units(reading.game_at(n)):
                if key in gone and unit.lost:
                    continue
                gone.discard(key)
                known = units.get(key) or unit.but(standing="")
                if unit.standing != known.standing:
                    mended = "replaced" if known.lost else "as at first"
                    changes[key] = Sentence(sentence(unit.standing or mended), (n,))
                if not (unit.standing or known.lost or key in hurt):
                    changes.pop(key, None)  # Whatever befell her here has passed.
                units[key] = known.but(standing=unit.standing, lost=unit.lost)
        for told, loss in chapter.losses():
            for key, unit in _units(reading.game_at(told.n)):
                if unit.name == loss.unit and not unit.vessel:
                    destroyed.add(key)
                    if not unit.lost:
                        changes[key] = Sentence("Destroyed.", (told.n,))
        credited = {name for _, loss in chapter.losses() for name in loss.by}
        for key, unit in units.items():
            if unit.name in credited:
                marks[key] += _victories(unit, chapter, units)
            marks[key] += filter(None, [changes.get(key)])
    by_side: dict[str, list[UnitHistory]] = {side: [] for side in reading.now.sides}
    for key, unit in units.items():
        by_side.setdefault(key[0], []).append(
            UnitHistory(unit.but(lost=unit.lost or key in destroyed), tuple(marks[key]))
        )
    return tuple(
        Force(side, side_heading(reading.now.game, side), tuple(histories))
        for side, histories in by_side.items()
        if histories
    )


def side_heading(game: Game, side: str) -> str:
    return capitalised(teller_of(game.system).side_name(game.state, side) if side else "units")


def _units(game: Game) -> Iterator[tuple[Key, Combatant]]:
    """The game's units or, during a battle of another system, those that are fighting it."""
    game = game.current
    for unit in teller_of(game.system).forces(game.state):
        side = game.seats.get(unit.side, unit.side)
        yield (side, unit.name), unit if side == unit.side else unit.but(side=side)


def _victories(unit: Combatant, chapter: Chapter, units: Container[Key]) -> Iterator[Sentence]:
    """Tells of the enemy units that this one destroyed in a chapter, alone or with others."""
    deeds: defaultdict[tuple[bool, bool], list[tuple[str, tuple[int, ...]]]] = defaultdict(list)
    for told, loss in chapter.losses():
        if unit.name in loss.by and (unit.side, loss.unit) not in units:
            struck = loss.struck[loss.by.index(unit.name)] if loss.struck else chapter.first
            earlier = struck < chapter.first
            cited = (told.n, struck) if earlier else (told.n,)
            deeds[earlier, len(loss.by) > 1].append((loss.unit, cited))
    for (earlier, shared), own in sorted(deeds.items()):
        deed = "had a share in the loss of" if shared else "accounted for"
        damage = (
            f"damage that {'she' if unit.vessel else 'it'} had done earlier " if earlier else ""
        )
        text = sentence(f"{damage}{deed} {listed(victim for victim, _ in own)}")
        yield Sentence(text, tuple(sorted({n for _, entries in own for n in entries})))
