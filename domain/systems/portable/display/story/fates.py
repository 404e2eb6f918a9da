"""How ships came to break off, to get away or to sink, each traced back to its cause."""

from collections.abc import Iterable, Iterator

from decklog.domain.story.parts import Sentence, ToldLoss, say
from decklog.domain.story.sea_fight.account import Account
from decklog.domain.story.sea_fight.record import Clock, hexes, in_turn
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import a_or_some, number, ordinal
from decklog.domain.systems.portable.display.story.salvoes import Salvo, Steps
from decklog.domain.systems.portable.model import State
from decklog.domain.systems.portable.rules.damage import Holed, Slowed
from decklog.domain.systems.portable.rules.movement import Moved

_LIMPING = 2


def crippled_by(step: StoryStep[State]) -> str:
    """The ship that it sinks or forces to break off, if any."""
    if not isinstance(step.event, Holed):
        return ""
    was, ship = step.before[step.event.ship], step.after[step.event.ship]
    return ship.name if ship.breaking_off > was.breaking_off or not ship.present else ""


def escaping_in(step: StoryStep[State]) -> str:
    return step.event.ship if isinstance(step.event, Moved) and step.event.gone else ""


class Fates:
    """One passage of them. A ship that breaks off and then sinks or escapes has one sentence."""

    def __init__(self, account: Account[State], steps: Steps) -> None:
        self._account, self._steps = account, steps
        self._vary, self._clock = account.voice.vary, Clock()

    def sentences(self) -> Iterator[Sentence]:
        taken: set[int] = set()
        for i, step in enumerate(self._steps):
            name = _subject(step)
            sequel = next((s for s in self._steps[i + 1 :] if _subject(s) == name), None)
            if escaping_in(step):
                yield from () if step.n in taken else [self._escape(step, name)]
            elif not step.after[name].present:
                yield self._sinking(self._account.cause_of(step))
            elif not sequel or escaping_in(sequel):
                taken.update([sequel.n] if sequel else [])
                yield self._breaking_off(step, sequel)

    def _breaking_off(self, step: StoryStep[State], escape: StoryStep[State] | None) -> Sentence:
        salvo = self._account.cause_of(step)
        ship, when = step.after[salvo.target], self._clock.when(salvo.turn)
        left = f"{number(ship.flotation)} of her {number(ship.full_flotation)} points of flotation"
        text = self._vary(
            "breaking off",
            f"{when} {salvo.source} left {ship.name} with {left}, and she had to break off",
            f"{ship.name} was driven out of the fight {when} by {salvo.source}",
            f"{when} {ship.name} could stand no more, and {salvo.source} forced her to break off",
            f"{salvo.source} beat {ship.name} out of the action {when}",
        )
        if escape:
            wait = escape.before.turn.number - salvo.turn
            after = f"{a_or_some(wait, 'turn')} after that" if wait > 0 else "at once"
            text += f"; she got clear {after}"
            self._clock.forget()
        return say(text, salvo.step, step, escape, main=True)

    def _escape(self, step: StoryStep[State], name: str) -> Sentence:
        when, speed = self._clock.when(step.before.turn.number), step.before[name].speed
        slowing = _first_slowing(s for s in self._account.attacks if s.target == name)
        if slowing and speed <= _LIMPING:
            text = f"{name}, though she could make only {hexes(speed)} a turn, limped clear {when}"
            return say(text, _grounds(slowing), step, main=True)
        ways = f"{name} made her escape {when}", f"{when} {name} got clear away"
        return say(self._vary("escape", *ways), step, main=True)

    def _sinking(self, salvo: Salvo) -> Sentence:
        name, blow = salvo.target, f"{salvo.source}{salvo.at_range}"
        earlier = [s for s in self._account.attacks if s.target == name and s.turn < salvo.turn]
        slowing = _first_slowing(earlier)
        beating = next((s for s in earlier if any(map(crippled_by, s.effects))), None)
        if beating and salvo.step.before[name].breaking_off:
            text = self._overtaken(salvo, beating, slowing)
        elif slowing and slowing.by == salvo.by:
            who, then = salvo.by[0], in_turn(slowing.turn)
            text = self._vary(
                "pursued",
                f"{who} slowed {name} {then}, and {_later(slowing, salvo)} sank her with "
                f"{salvo.weapon}{salvo.at_range}",
                f"{name} fell to {who}, which lamed her {then} and finished her in the "
                f"{ordinal(salvo.turn)}",
            )
        elif slowing:
            lamed = f"{slowing.by[0]} {in_turn(slowing.turn)}"
            text = self._vary(
                "slowed",
                f"already slowed by {lamed}, {name} went down in the {ordinal(salvo.turn)} "
                f"to {blow}",
                f"{name} had lost speed to {lamed}, and {_later(slowing, salvo)} {blow} sank her",
            )
        else:
            when = self._clock.when(salvo.turn)
            text = self._vary(
                "sunk",
                f"{when} {name} was sunk by {blow}",
                f"{salvo.source} sent {name} to the bottom {when}",
                f"{name} went down {when} to {blow}",
            )
        if causes := [_grounds(cause) for cause in (slowing, beating) if cause]:
            self._clock.forget()
        losses = [ToldLoss(name, salvo.by)]
        return say(text, causes, salvo.step, salvo.effects, losses=losses, odds=salvo.odds)

    def _overtaken(self, salvo: Salvo, beating: Salvo, slowing: Salvo | None) -> str:
        name, then, later = salvo.target, in_turn(beating.turn), _later(beating, salvo)
        if slowing:
            return (
                f"{name} broke off {then}, but she had been lame since {slowing.by[0]} hit her "
                f"in the {ordinal(slowing.turn)}, and in the {ordinal(salvo.turn)} she was caught "
                f"and sunk by {salvo.source}"
            )
        return self._vary(
            "overtaken",
            f"{name} had broken off {then}, but never got clear: {salvo.source} sank her {later}",
            f"beaten {then}, {name} was still within range {later}, when {salvo.source} sank her",
        )


def _first_slowing(salvoes: Iterable[Salvo]) -> Salvo | None:
    return next((salvo for salvo in salvoes if facts_in(salvo.effects, Slowed)), None)


def _grounds(cause: Salvo) -> list[StoryStep[State]]:
    """The steps which show that it slowed her, or made her break off."""
    telling = (s for s in cause.effects if isinstance(s.event, Slowed) or crippled_by(s))
    return [cause.step, *telling]


def _later(cause: Salvo, effect: Salvo) -> str:
    return f"{a_or_some(effect.turn - cause.turn, 'turn')} later"


def _subject(step: StoryStep[State]) -> str:
    return crippled_by(step) or escaping_in(step)
