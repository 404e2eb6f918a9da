"""What an account of a landing calls its sides, units and weapons."""

import re
from collections.abc import Iterable

from decklog.domain.story.steps import each_once
from decklog.domain.story.voice import named, ordinal, some
from decklog.domain.systems.landing.model import State, Unit
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.words import listed, side_title, spoken

_PARTY = re.compile(r"Party (\d+) from (.*)")
_ROLES = ("invader", "defender", "attacker", "raider")


def side_name(side: str) -> str:
    """`the British`, `the Prussians`, `the invader`, `Blue`. No verb may depend on its number."""
    if side.removesuffix("s") in _ROLES:
        return f"the {spoken(side)}"
    if side.endswith(("ish", "ch", "ese", "s")):
        return f"the {side_title(side)}"
    return f"the {side_title(side)}s" if side.endswith("an") else side_title(side)


def called(unit: Unit) -> str:
    """`Badger`, `the Voltigeurs`, `Company 2`, `Badger's party`."""
    name = unit.name
    if party := _PARTY.fullmatch(name):
        nth = "" if party[1] == "1" else f"{ordinal(int(party[1]))} "
        return f"{party[2]}'s {nth}party"
    bare = unit.ship or name[-1].isdigit() or re.match(r"(?i)the |\S+['’]s ", name)
    return name if bare else f"the {name}"


def all_called(units: Iterable[Unit]) -> str:
    """Landing parties are named together: `the parties from Badger and Otter`."""
    every = {unit.name: unit for unit in units}
    parties = {name: party[2] for name in every if (party := _PARTY.fullmatch(name))}
    if len(parties) < 2:
        return listed(map(called, every.values()))
    others = (called(unit) for name, unit in every.items() if name not in parties)
    return listed([*others, f"the parties from {listed(dict.fromkeys(parties.values()))}"])


def flotilla(ships: Iterable[Unit], state: State) -> str:
    """Names the ships, or counts them in a campaign's landing, where they have only numbers."""
    names = each_once(ship.name for ship in ships)
    numbered = state.scenario.drawn_from and names[1:]
    return some(len(names), "ship") if numbered else named(names, "ships")


def fire_of(weapons: Iterable[Weapon], state: State) -> str:
    """`cannon fire and musketry`."""
    used, small_arms = set(weapons), "musketry" if state.scenario.gunpowder else "missiles"
    names = {Weapon.CANNON: "cannon fire", Weapon.MUSKETS: small_arms, Weapon.GRENADES: "grenades"}
    return listed(name for weapon, name in names.items() if weapon in used)
