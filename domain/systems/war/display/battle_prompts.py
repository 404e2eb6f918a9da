"""What is asked about a battle that is due: how to fight it, and what came of it on the table."""

from collections.abc import Iterator, Sequence

from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Button, Choice, Prompt, UnitCard, choices_in
from decklog.domain.system import Offer
from decklog.domain.systems.war.display import sheets
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.news import at, duration
from decklog.domain.systems.war.order import is_legal
from decklog.domain.systems.war.records import Battle, Force, Method, Party, Result
from decklog.domain.systems.war.rolls import row_chances
from decklog.domain.systems.war.rules import contacts
from decklog.domain.systems.war.rules.battles import Fight, Withdraw, is_a_rule_set, ways_to_fight
from decklog.domain.systems.war.rules.results import Confirm, EnterResult, units_in
from decklog.domain.systems.war.scenario import DRAW, Victor
from decklog.domain.words import capitalised, commas, listed

_MOST_BATTLES = 5
"""Any further ones are offered as these are settled."""
_RESULT_HELP = "Say who won, and what each unit that suffered has left."
_HOW = {
    "dice": "by dice",
    "table": "on our own table",
    "portable": "on screen (Portable)",
    "ca": "on screen (CA)",
    "landing": "on screen (Landing)",
}


def over(usual: Prompt, view: State, side: str, *, may_lead: bool) -> Prompt:
    """Puts the first battle that waits for the side in place of its usual prompt.

    The other battles that it has a say in go into the menu.
    """
    due = [b for b in view.knowledge.battles.values() if side in (*b.leaders, UMPIRE)]
    due = sorted(due, key=lambda battle: not _waits_for(view, battle, side))[:_MOST_BATTLES]
    prompts = [_ruling(view, b) if side == UMPIRE else _prompt(view, b, side) for b in due]
    heading = "Rule on battle {} {}" if side == UMPIRE else "Battle {} {}"
    menus = {
        heading.format(battle.n, at(battle.where.places)): choices_in(prompt)
        for battle, prompt in zip(due, prompts, strict=True)
    }
    if not due:
        return usual
    first = next(iter(menus))
    notes = {f"Battle {due[0].n} {at(due[0].where.places)}": [*_briefing(view, due[0])]}
    if not (may_lead and _waits_for(view, due[0], side)):
        return usual.but(menus={**menus, **usual.menus}, notes={**notes, **usual.notes})
    del menus[first]
    return prompts[0].but(
        more=[*prompts[0].more, *choices_in(usual.but(menus={}))],
        menus={**menus, **usual.menus},
        notes=notes,
        needs_notes=True,
        marks=usual.marks,
    )


def _waits_for(view: State, battle: Battle, side: str) -> bool:
    is_proposed = battle.opponent(side) in battle.answers and side not in battle.answers
    return side != UMPIRE and (is_proposed or side in contacts.awaited_by(view, battle))


def _prompt(view: State, battle: Battle, side: str) -> Prompt:
    """The first of the legal choices is the main one, and two more may stand beside it."""
    is_proposed = battle.opponent(side) in battle.answers
    ask = _result if battle.on_the_table and not is_proposed else _method
    text, beside, rest = ask(view, battle, side)
    beside, rest = ([c for c in some if _is_legal(c, view, side)] for some in (beside, rest))
    return Prompt(text, next(iter(beside), None), beside[1:], rest)


def _is_legal(choice: Choice, view: State, side: str) -> bool:
    """A form is checked as it is filled in."""
    return isinstance(choice, Offer) or all(is_legal(each, view, side) for each in choice.orders)


def _how(how: str) -> str:
    return _HOW.get(how) or f"under the {how} rules"


def _method(view: State, battle: Battle, side: str) -> tuple[str, list[Choice], list[Choice]]:
    other, here = battle.opponent(side), at(battle.where.places)
    enemy, ours, theirs = view.title(other), battle.answers.get(side), battle.answers.get(other)
    ways = [how for how in ways_to_fight(view, battle) if how != Method.EITHER]
    ways = [how for how in ways if how not in (ours, theirs)]

    def fight(label: str, how: str, *, automaton: bool = False) -> Choice:
        return Button(capitalised(label.format(_how(how))), (Fight(battle.n, how, automaton),))

    away = "Let them go" if theirs == Method.WITHDRAW else "Try to withdraw"
    withdraw = Button(away, (Withdraw(battle.n),), Withdraw.help())
    if theirs and theirs not in (Method.EITHER, Method.WITHDRAW):
        text = f"{enemy} would fight the battle {here} {_how(theirs)}."
        beside = [fight("Agree to fight {}", theirs), withdraw]
        rest = [fight("Propose to fight {} instead", how) for how in ways]
        if ours:
            insist = Fight(battle.n, ours, side in battle.by_automaton)
            beside.append(Button("Insist, and let the dice decide", (insist,)))
        if battle.on_the_table:
            _, results, _ = _result(view, battle, side)
            rest += results
        left_to_automaton = [theirs]
    else:
        is_ours_to_say = theirs or other in view.scenario.automaton
        verb = "Fight {}" if is_ours_to_say else "Propose to fight {}"
        beside = [fight(verb, ways[0]), fight("{}", ways[1]), withdraw] if not ours else []
        rest = [*(fight(verb, how) for how in ways), withdraw] if ours else []
        rest = rest or [fight(verb, how) for how in ways[2:]]
        if not is_ours_to_say:
            rest.append(Button(f"Let {enemy} choose", (Fight(battle.n, Method.EITHER.value),)))
        foes = battle.team(other)
        names = listed(dict.fromkeys(view.title(party.side) for party in foes))
        text = f"You have met {names} {here}, {_in_all(view, foes)}. How will you fight?"
        if theirs == Method.WITHDRAW:
            text = f"{enemy} is trying to withdraw {here}. How will you fight if you catch them?"
        left_to_automaton = ways
    label = "Have the automaton fight it {}"
    rest += (fight(label, how, automaton=True) for how in left_to_automaton if is_a_rule_set(how))
    return text, beside, rest


def _result(view: State, battle: Battle, side: str) -> tuple[str, list[Choice], list[Choice]]:
    other, here = battle.opponent(side), at(battle.where.places)
    ours, theirs = battle.results.get(side), battle.results.get(other)
    start = EnterResult.of(view, battle, ours or theirs or Result(side))
    ways = [how for how in ways_to_fight(view, battle) if how == Method.DICE or is_a_rule_set(how)]
    rest: list[Choice] = [
        Button(f"Fight it {_how(how)} instead", (Fight(battle.n, how),)) for how in ways
    ]
    if not theirs:
        label = "Change the result" if ours else "Enter the result"
        text = f"Fight the battle {here} on your table, and then enter the result."
        return text, [Offer(start, _RESULT_HELP, label=label)], rest
    beside: list[Choice] = [
        Button("Confirm the result", (Confirm(battle.n),)),
        Offer(start, _RESULT_HELP, label="Enter another result"),
    ]
    if ours:
        beside.append(Button("Insist, and let the dice decide", (start,)))
    account = Offer(Confirm(battle.n), Confirm.help(), label="Confirm it, with an account")
    text = f"{view.title(other)} has entered {_outcome(view, theirs)} {here}. Is that right?"
    return text, beside, [account, *rest]


def _ruling(view: State, battle: Battle) -> Prompt:
    """The umpire needs no one's agreement."""
    ways = (how for how in ways_to_fight(view, battle) if how != Method.EITHER)
    buttons = (Button(f"Have it fought {_how(how)}", (Fight(battle.n, how),)) for how in ways)
    start = EnterResult.of(view, battle, next(iter(battle.results.values()), Result()))
    result = Offer(start, _RESULT_HELP, label=f"Enter the result of battle {battle.n}")
    return Prompt(more=[*(each for each in buttons if _is_legal(each, view, UMPIRE)), result])


def _outcome(view: State, result: Result) -> str:
    return f"a win for {view.title(result.winner)}" if result.winner else f"a {DRAW}"


def _briefing(view: State, battle: Battle) -> Iterator[tuple[str, str]]:
    """Any result that has been entered, or else who is there and the chances by dice."""
    for by, result in battle.results.items():
        yield f"{view.title(by)} entered", _outcome(view, result)
        yield from _losses(view, battle, result)
    if battle.results:
        return
    if battle.parties[2:]:
        yield "The attack", _in_all(view, battle.attackers)
        yield "The defence", _in_all(view, battle.defenders)
    if not battle.on_the_table and any(party.hour > battle.hour for party in battle.parties):
        yield "Latecomers", "By dice they count in full"
    for role, team in ("Attacking", battle.attackers), ("Defending", battle.defenders):
        for party in team:
            force, late = view.known_as(party.side, party.force), party.hour - battle.hour
            size = (
                f"{force.strength:,}"
                if isinstance(force, Force)
                else force and f"about {force.size:,}"
            )
            words = party.force, size, late > 0 and f"{duration(late)} late"
            yield f"{role}: {view.title(party.side)}", commas(words)
    yield "Date", view.date(battle.hour)
    if ground := commas(map(view.scenario.title_of, view.terrain(battle.where))):
        yield "Ground", ground
    if not battle.on_the_table:
        yield "By dice", _chances(view, battle)
    if stage := sheets.stage_of(view, battle):
        yield "So far", stage


def _in_all(view: State, team: Sequence[Party]) -> str:
    """A team's strength, as far as this seat knows it."""
    known = [view.known_as(party.side, party.force) for party in team]
    total = sum(f.strength if isinstance(f, Force) else f.size for f in known if f)
    about = "" if all(isinstance(force, Force) for force in known) else "about "
    return f"{about}{total:,} {f'in {len(team)} forces' if team[1:] else 'strong'}"


def _losses(view: State, battle: Battle, result: Result) -> UnitCard:
    rows = []
    for name, (side, unit) in units_in(view, battle).items():
        left = result.of(unit, side)
        if left in result.survivors:
            damage = sheets.damage_of(unit.but(condition=left.condition or unit.condition))
            words = commas((f"{left.strength:,} of {unit.strength:,} left", damage))
            rows.append((name, words if left.strength else "lost"))
    return rows or [("Losses", "none")]


def _chances(view: State, battle: Battle) -> str:
    rules = view.scenario.battles
    chances = row_chances(rules.dice, rules.results, sum(battle.edge.values()))
    attacker, defender = map(view.title, battle.leaders)
    names = {Victor.ATTACKER: attacker, Victor.DEFENDER: defender, Victor.NEITHER: DRAW}
    return commas(
        f"{name} {float(sum(p for row, p in chances if row.winner is victor)):.0%}"
        for victor, name in names.items()
    )
