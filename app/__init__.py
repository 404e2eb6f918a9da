"""Decklog keeps a wargame campaign as a log of every order, die and card.

    store = decklog.connect("club.db")
    hx = store.new("hx84", name="november")
    hx.play(orders=20)

The names in `__all__` are the public interface. They are loaded when the first is wanted, so that
a process which needs only the rules, such as a forecast's, loads no database.
"""

import typing as _typing

if _typing.TYPE_CHECKING:
    from decklog.interface import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        import decklog.interface as interface

        if name != "__all__" and name not in interface.__all__:
            raise AttributeError(f"module 'decklog' has no attribute '{name}'")
        return getattr(interface, name)

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
