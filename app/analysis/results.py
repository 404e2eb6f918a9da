"""The base class of every analysis that can be shown, and chances in words."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec

from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.render import html
from decklog.render.document import Document
from decklog.store.files import write_file

_PLAIN_FRACTION = 10_000


class Presentable(Frozen):
    """It prints as text, draws itself in a notebook, and saves as one page."""

    def document(self) -> Document:
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        """The result as plain data for JSON, in which a fraction is text such as `7/12`."""
        return dict(msgspec.to_builtins(self, enc_hook=str))

    def save(self, path: str | Path) -> Path:
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise BadInput(f"This is a web page, so its name must end in .html, unlike {path}.")
        return write_file(path, [self.document().page().encode()])

    def __repr__(self) -> str:
        return self.document().text()

    def _repr_html_(self) -> str:
        return html.in_notebook(self.document().fragment())


def per_cent(chance: Fraction | float) -> str:
    """A chance as a percentage, never rounding the possible to 0 or the uncertain to 100."""
    if 0 < chance < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 < chance < 1 else f"{float(chance):.1%}"


def exactly(chance: Fraction) -> str:
    return str(chance) if chance.denominator < _PLAIN_FRACTION**3 else "a long fraction"


def one_in(chance: Fraction | float) -> str:
    """A chance in words, such as `1 in 53`."""
    if chance * 10**12 < 1:
        return "less than 1 in a million million"
    times = float(1 / chance)
    return f"1 in {times:,.0f}" if times >= 10 else f"1 in {times:.1f}".removesuffix(".0")
