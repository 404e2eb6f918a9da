"""Names the argument at fault when a public function fails on one of the wrong type.

Types are not checked before the call, since a function can often use what its annotation does not
list, such as a numpy integer, and programs may rely on that.
"""

import inspect
import re
import reprlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

from decklog.domain.errors import BadEntry, BadInput, DecklogError

Function = TypeVar("Function", bound=Callable[..., Any])


class WrongType(BadInput, TypeError):
    """An argument is not of a type that its function takes."""


def check_methods(cls: type, *, constructor: bool = False) -> None:
    """Checks every public method of a class, inherited ones included."""
    for name in dir(cls):
        if not name.startswith("_") or (constructor and name == "__init__"):
            member = inspect.getattr_static(cls, name)
            if inspect.isfunction(member):
                setattr(cls, name, checked(member))


def checked(function: Function) -> Function:
    """Wraps a function, so that it raises `WrongType` where it would have failed on an argument."""
    names = list(inspect.signature(function).parameters)

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        given = dict(zip(names, arguments, strict=False)) | keywords
        # Bytes in place of text would not fail, but would be stored in base64.
        _check(function, {name: v for name, v in given.items() if isinstance(v, bytes)})
        with _blaming(function, given):
            result = function(*arguments, **keywords)
        return _as_read(result, function, given) if inspect.isgenerator(result) else result

    return cast(Function, call)


def _as_read(items: Iterator[Any], function: Function, given: dict[str, Any]) -> Iterator[Any]:
    with _blaming(function, given):
        yield from items


@contextmanager
def _blaming(function: Function, given: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except Exception as fault:
        if isinstance(fault, WrongType | BadEntry) or not isinstance(fault, DecklogError):
            _check(function, given)
        raise


def _check(function: Function, given: dict[str, Any]) -> None:
    if not given:
        return
    from beartype import BeartypeConf
    from beartype.door import is_bearable

    title = function.__qualname__.removesuffix(".__init__").rpartition(".")[2]
    complaints = []
    for name, value in given.items():
        annotation = function.__annotations__.get(name, Any)
        if not is_bearable(value, annotation, conf=BeartypeConf(is_pep484_tower=True)):
            wanted = re.sub(r"\w+\.", "", inspect.formatannotation(annotation))
            complaints.append(
                f'The argument "{name}" of {title} must be {wanted}, not {reprlib.repr(value)}.'
            )
    if complaints:
        raise WrongType(" ".join(complaints))
