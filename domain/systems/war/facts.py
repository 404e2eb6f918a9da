"""The war's facts. Each has the changes to one lane's part of the state, and that lane's news."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import asdict

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.frozen import Frozen
from decklog.domain.log.lanes import OPEN, UMPIRE
from decklog.domain.system import NO_NEWS, Telling, Weight
from decklog.domain.systems.war.model import Books, Knowledge, Progress, Realm, State, Truth
from decklog.domain.systems.war.news import in_order_of_time, in_words, wording_of
from decklog.domain.systems.war.records import (
    Battle,
    Character,
    Expected,
    Force,
    Holding,
    Letter,
    LostUnit,
    News,
    Pending,
    Report,
    ServiceRecord,
    Track,
)
from decklog.domain.words import counted, listed

K = TypeVar("K", bound=Knowledge)

PADDING = "war.padding"
"""The rule of a throw that only makes up the number of hidden ones."""
_MOST_NAMED = 9


class Changes(kit.GameFact):
    """It has the records that are new or changed, and the keys of those that are `gone`.

    Any other field is None if it has not changed.
    """

    reports: tuple[Report, ...] = ()
    holdings: tuple[Holding, ...] = ()
    battles: tuple[Battle, ...] = ()
    gone: dict[str, tuple[str, ...]] = {}
    news: tuple[News, ...] = ()

    def applied_to(self, part: K) -> K:
        changed = {}
        for name, old in asdict(part).items():
            new, gone = getattr(self, name), self.gone.get(name, ())
            if not isinstance(old, dict):
                changed[name] = old if new is None else new
            elif new or gone:
                changed[name] = _refiled(old, new, gone)
        return part.but(**changed)

    def tell(self, before: State) -> Telling:
        if not self.news:
            return self.tell_without_news(before)
        wordings = [wording_of(news) for news in self.news]
        lines = (
            in_words(news, before, _when(news, before)) for news in in_order_of_time(self.news)
        )
        mark = max(wording.mark for wording in wordings)  # A loss outranks a contact.
        return Telling("\n".join(lines), max(wording.weight for wording in wordings), mark=mark)

    def tell_without_news(self, before: State) -> Telling:
        return Telling("The umpire's records are brought up to date.")

    def causes(self, it: PastEvent[State]) -> Causes:
        """Its order's throws, since that order last wrote in the same lane."""
        throws = []
        for each in it.in_order():
            if type(each.event) is type(self) and _lane_of(each.event) == _lane_of(self):
                break
            if each.is_throw() and not each.is_throw(PADDING):
                throws.append(each)
        return Causes(throws[-1], tuple(throws)) if throws and self.news else Causes()


def _refiled(old: dict[str, Any], new: Iterable[Any], gone: Iterable[str]) -> dict[str, Any]:
    records = old | {record.key: record for record in new}
    for key in gone:
        del records[key]
    return records


def _when(news: News, state: State) -> str:
    return "" if news.hour is None else f"on {state.date(news.hour)}"


class Bulletin(Changes, tag="war.bulletin"):
    """What everyone is told."""

    now: Progress | None = None

    def apply(self, state: State) -> State:
        return state.but(now=self.now or state.now, common=self.applied_to(state.common))

    def tell(self, before: State) -> Telling:
        told, after = super().tell(before), self.apply(before)
        is_setting_up = not (before.realms or before.now.done)
        if after.now.turn <= before.now.turn or is_setting_up:
            return told
        moved_on = f"The date moves on to {after.date(after.now.day * 24)}."
        text = f"{told.text}\n{moved_on}" if self.news else moved_on
        return told.but(text=text, weight=max(told.weight, Weight.RESULT), closes=True)

    def tell_without_news(self, before: State) -> Telling:
        return Telling(f"{NO_NEWS} all.")


class SideReport(Changes, tag="war.report", kw_only=True):
    """What one side is told. When a turn is run, each side has one, even if it is empty."""

    side: str
    forces: tuple[Force, ...] = ()
    characters: tuple[Character, ...] = ()
    expected: tuple[Expected, ...] = ()
    lost: tuple[LostUnit, ...] = ()
    records: tuple[ServiceRecord, ...] = ()
    books: Books | None = None

    def apply(self, state: State) -> State:
        realm = self.applied_to(state.realms.get(self.side) or Realm())
        return state.but(realms=state.realms | {self.side: realm})

    def tell_without_news(self, before: State) -> Telling:
        side = before.title(self.side)
        if self.side in before.realms:
            return Telling(f"{NO_NEWS} {side}.")
        if len(self.forces) > _MOST_NAMED:
            forces = counted(len(self.forces), "force")
        else:
            forces = listed(force.name for force in self.forces) or "no forces"
        return Telling(f"{side} began with {forces}.", Weight.RESULT)


class UmpiresRecord(Changes, tag="war.record"):
    """What no side is told."""

    tracks: tuple[Track, ...] = ()
    post: tuple[Letter, ...] | None = None
    queue: tuple[Pending, ...] | None = None
    battles_known: int | None = None

    def apply(self, state: State) -> State:
        return state.but(truth=self.applied_to(state.truth or Truth()))


def _lane_of(fact: object) -> str:
    return fact.side if isinstance(fact, SideReport) else ""


def leading_to(
    after: State, before: State, news: Mapping[str, list[News]], *, every_lane: bool
) -> Iterator[tuple[str, Changes]]:
    """The facts that turn one state into the other, each with its lane.

    The open one is last, so that the date moves on after the turn's reports.
    """
    for lane, fact, changed in _differences(before, after):
        if every_lane or changed or news.get(lane):
            yield lane, fact.but(**changed, news=tuple(news.get(lane, ())))


def _differences(before: State, after: State) -> Iterator[tuple[str, Changes, dict[str, Any]]]:
    """Each lane, with an empty fact for it and the fields that have changed."""
    if after.truth:
        yield UMPIRE, UmpiresRecord(), _changed(before.truth or Truth(), after.truth)
    for side in after.scenario.sides:
        if realm := after.realms.get(side):
            yield side, SideReport(side=side), _changed(before.realms.get(side) or Realm(), realm)
    now = {} if after.now == before.now else {"now": after.now}
    yield OPEN, Bulletin(), _changed(before.common, after.common) | now


def _changed(before: Frozen, after: Frozen) -> dict[str, Any]:
    """The fields of a `Changes` that turn one part of the state into the other."""
    changed: dict[str, Any] = {}
    for name, new in asdict(after).items():
        old = getattr(before, name)
        if old is new or old == new:
            continue
        if not isinstance(new, dict):
            changed[name] = new
            continue
        changed[name] = tuple(record for key, record in new.items() if old.get(key) != record)
        if gone := tuple(key for key in old if key not in new):
            changed.setdefault("gone", {})[name] = gone
    return changed
