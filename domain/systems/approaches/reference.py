"""The rules and tables of Western Approaches that are in force, for one page."""

from collections.abc import Iterator

from decklog.domain.printouts import (
    PrintedTable,
    Section,
    Steps,
    house,
    parent,
    ruling,
    scores,
    signed,
    unless_changed,
)
from decklog.domain.systems.approaches import (
    damage,
    gunnery,
    movement,
    submarines,
    tables,
    torpedoes,
    victory,
)
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, Class
from decklog.domain.systems.approaches.state import DEEP, Harm, State
from decklog.domain.words import counted, listed


def sections(view: State) -> Iterator[Section]:
    for section in (_turn, _seeing, _moving, _guns, _damage, _torpedoes, _submarines, _victory):
        yield section(view)


def _in_play(state: State) -> dict[str, Class]:
    return {listing.type: state.class_of(listing) for listing in state.scenario.vessels}


def _turn(state: State) -> Section:
    return Section.of(
        "The turn",
        Steps(
            (
                f"Visibility: the spotting range is {state.scenario.visibility} less a d6.",
                "The convoy moves.",
                "The attacker moves each sea card up to one square.",
                "From the winner of the initiative, the sides activate a vessel in turn. She moves "
                "and then spots and fires, or the other way about.",
                "Torpedoes run.",
            )
        ),
        ruling("Initiative is a d6 each; throw ties again. Merchantmen move only in step 2."),
    )


def _seeing(state: State) -> Section:
    low = [name for name, kind in _in_play(state).items() if kind.low]
    return Section.of(
        "Seeing",
        f"A {listed(['sea card', *low], 'or')} is seen at the spotting range. For any other vessel "
        "add her defence. Anything on the surface is seen at 1. Ships, land and smoke block sight.",
        "A spotted card shows a vessel on the surface, or nothing. After nothing it stays, until "
        "ASDIC finds a decoy or a boat at periscope depth.",
        ruling("Corners do not block. Each firer must see for herself. Firing reveals a boat."),
    )


def _moving(state: State) -> Section:
    fast = listed(name for name, kind in _in_play(state).items() if kind.fast)
    return Section.of(
        "Moving",
        "Use her whole speed. She may turn 45° in each square entered"
        + f", or 90° if fast ({fast})" * bool(fast)
        + f". Staying put, she may turn {movement.TURN_ON_THE_SPOT}°. At speed "
        f"{movement.SPEED_TO_EVADE} or more she may give up a square to evade.",
        parent("Speed changes by 1 a turn" + ", or 2 if fast" * bool(fast) + "."),
        f"A square holds {movement.STACK} ships, on the same or opposite headings. Any other "
        "heading is a collision: the rammer is Damaged, and the rammed ship Wrecked if larger, or "
        "else Sinking.",
        ruling("Size is defence, and equal is larger. Evading lasts until her next activation."),
    )


def _guns(state: State) -> Section:
    near, far = gunnery.Shot(1, 2), gunnery.Shot(2, 2)
    every = near.but(firer_evading=True, target_evading=True, submarine=True)
    slow = every.but(target_speed=gunnery.CRAWL, firer_speed=gunnery.FULL_SPEED).modifiers
    fast = every.but(target_speed=gunnery.FULL_SPEED).modifiers
    modifiers = ((cause.capitalize(), signed(slow[cause] or fast[cause])) for cause in slow)
    names = {mount.gun for kind in _in_play(state).values() for mount in kind.guns}
    guns = {name: gun for name, gun in state.scenario.guns.items() if name in names}
    rows = ((name + " (light)" * gun.light, gun.range, gun.attack) for name, gun in guns.items())
    usual = {name: tables.GUNS.get(name) for name in guns}
    return Section.of(
        "Guns",
        f"A d6 for each gun straddles on {near.needs}+ within half range, and otherwise on "
        f"{far.needs}+. If it needs 7 or more, two sixes running do it.",
        PrintedTable.of(("Add to the die for", ""), modifiers),
        ruling("There are four arcs of 90°. A diagonal is in both of its arcs."),
        unless_changed(house("The guns, and most speeds and defences on the charts."), guns, usual),
        PrintedTable.of(("Gun", "Range", "Attack"), rows),
    )


def _damage(state: State) -> Section:
    throw = damage.Opposed(0, 0)
    damaged, wrecked = (scores(roll, damage.KNOCKED_OUT) for roll in damage.KNOCK_OUTS.values())
    least = {result: margin for margin, result in damage.RESULTS}
    rows = (
        (
            scores(throw, Harm.DAMAGED),
            f"Damaged: speed −2, but at least 1. Light guns at half. Knock-outs on {damaged}.",
        ),
        (
            scores(throw, Harm.WRECKED),
            f"Wrecked: speed −4. No light guns. Knock-outs on {wrecked}.",
        ),
        (f"{least[Harm.SINKING]}+", "Sinking: she cannot move or fire, and is an obstacle."),
    )
    return Section.of(
        "Damage",
        "Throw d6 + attack, less d6 + defence. Under 1 does nothing.",
        PrintedTable.of(("Score", "Result"), rows),
        "Throw to knock out each larger gun, thrower and ASDIC. Damaged twice is Wrecked, and "
        "Wrecked twice is Sinking.",
        ruling(
            "Throw once in each new state. Round a half up. Wrecked on a Damaged ship is Wrecked, "
            "and two more Damaged results sink a Wrecked one."
        ),
    )


def _torpedoes(state: State) -> Section:
    plain = torpedoes.Meeting(2)
    end_on, periscope, evading = (
        plain.but(**{cause: True}).needs - plain.needs
        for cause in ("end_on", "periscope", "evading")
    )
    return Section.of(
        "Torpedoes",
        f"Place it one square away, in its arc. It runs {torpedoes.RUN} squares in each step 5. "
        f"It hits if a d6 reaches the distance from its launch, plus {end_on} against bow or "
        f"stern, {periscope} from periscope depth, and {evading} if she is evading. A 1 "
        "always misses, and a 6 hits. MTBs are immune.",
        ruling("A miss runs on, and may hit friends. No fast or submerged boat is hit."),
    )


def _submarines(state: State) -> Section:
    charges = submarines.DepthCharges(1)
    sunk, surfaces, breaks, _ = (scores(charges, result) for result in submarines.Pattern)
    leaves = state.scenario.options.diving_leaves_the_game
    return Section.of(
        "Submarines",
        "Unless harmed, she may dive after moving, which counts as evading. "
        + (
            "That takes her out of the game."
            if leaves
            else f"One marker is periscope depth, and {DEEP} are deep, where she may add one a "
            "turn. She cannot move while under."
        ),
        f"ASDIC searches within {submarines.SONAR_RANGE}, but not astern. On "
        f"{scores(submarines.SONAR, submarines.CONTACT)} it settles a card, or takes a marker from "
        f"a boat with over {DEEP}.",
        "A warship leaving her square may drop charges: a d6 for each marker, and the highest "
        f"counts. On {surfaces} she surfaces. On {breaks} her crew breaks, and she stays deep.",
        ruling(
            f"On {sunk} she is sunk. Any ASDIC may search, in place of firing. One level of depth "
            "in an activation, and no torpedoes from deep."
        ),
    )


def _victory(state: State) -> Section:
    scenario = state.scenario
    _, escorts = victory.tasks(state)[ALLIES]
    attackers = sum(listing.side == AXIS for listing in scenario.vessels)
    return Section.of(
        "Victory",
        f"The convoy must get a ship across for each escort: {escorts}. The attacker must sink one "
        f"for each of his vessels, {attackers}, and one more for each that he loses. If both "
        "succeed, it is a draw.",
        ruling(
            "So it is if neither does. Only merchantmen count, "
            + ("a tanker as two" if scenario.options.tankers_count_two else "by hulls")
            + ". Play ends when none can move and no torpedo runs, or after "
            f"{counted(scenario.turns, 'turn')}."
        ),
    )
