"""Decorators that attach a function to a rule. A `Rulebook` finds them in its rule modules."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.table import Source
from decklog.domain.log.events import Fact
from decklog.domain.printouts import RuleText
from decklog.domain.system import Enquiry, Finding, OddsCase, Rule

Tracer = Callable[[PastEvent[Any]], Causes]
Passages = Iterable[RuleText | str]
Printer = Callable[[Any], Passages]


class DeclaredCauses(NamedTuple):
    subjects: tuple[str | type[Fact], ...]
    trace: Tracer


class DeclaredPrinting(NamedTuple):
    rule: str
    passages: Printer
    in_force: Callable[[Any], object]


def causes_of(*subjects: Rule | type[Fact]) -> Callable[[Tracer], DeclaredCauses]:
    """The function says what led to a throw under these rules, or to a fact of these kinds.

    A fact usually says so itself. Use this where its causes lie in a module that imports it.
    """
    keys = tuple(each.id if isinstance(each, Rule) else each for each in subjects)
    return lambda trace: DeclaredCauses(keys, trace)


def odds_of(name: str, about: str) -> Callable[[Callable[[Any, Source], Hashable]], OddsCase]:
    """`decklog odds NAME` runs the function down every path. Its first argument is its inputs."""
    return lambda run: OddsCase(name, about, _type_of_argument(run, 0), run)


def enquiry(
    name: str, about: str, choices: Callable[[Any], Mapping[str, Sequence[str]]]
) -> Callable[[Callable[[Any, Any], Finding]], Enquiry]:
    """The function answers `decklog ask NAME`. It is given a view, and then its inputs."""
    return lambda run: Enquiry(name, about, _type_of_argument(run, 1), run, choices)


def printed_with(
    rule: Rule, *, when: Callable[[Any], object] = lambda view: True
) -> Callable[[Printer], DeclaredPrinting]:
    """The function gives the tables and figures in force, to print after the published rule.

    The whole rule is left off the page unless `when` holds for the view.
    """
    return lambda passages: DeclaredPrinting(rule.id, passages, when)


def printed_only(rule: Rule, when: Callable[[Any], object]) -> DeclaredPrinting:
    """Leaves a rule that has no table off the page, unless `when` holds for the view."""
    return DeclaredPrinting(rule.id, lambda view: (), when)


def _type_of_argument(function: Callable[..., object], place: int) -> Any:
    return list(function.__annotations__.values())[place]
