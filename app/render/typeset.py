"""PDF pages, set by Typst. Users' text reaches a template as data, and so is never markup."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from decklog.render import style
from decklog.store.temp_folders import temp_folder

_MAIN = "main.typ"
_TYPEFACE = "Libertinus Serif"
"""It is built into Typst, so it is on every machine."""
_PLATES = """
#set page(width: auto, height: auto, margin: 0pt)
#for name in json("data.json") { page(image(name, width: 7.5in)) }
"""
_PIXELS_TO_THE_INCH = 144


class TemplateError(Exception):
    def __init__(self, why: str, line: int | None) -> None:
        super().__init__(why)
        self.line = line


def as_pdf(template: str, data: object, files: Mapping[str, bytes]) -> bytes:
    """Sets a template, which can read `data.json` and the `files`, and nothing else."""
    (pdf,) = _compiled(template, data, files, format="pdf", timestamp=0)
    return pdf


def as_pngs(drawings: Sequence[str]) -> list[bytes]:
    """Each SVG as a picture 1,080 pixels wide."""
    if not drawings:
        return []
    files = {f"{i}.svg": lettered(svg) for i, svg in enumerate(drawings)}
    return _compiled(_PLATES, list(files), files, format="png", ppi=_PIXELS_TO_THE_INCH)


def lettered(svg: str) -> bytes:
    """One of Decklog's drawings, as a file that Typst can letter with no font installed."""
    return svg.replace(style.FONT, _TYPEFACE, 1).encode()


def _compiled(template: str, data: object, files: Mapping[str, bytes], **how: Any) -> list[bytes]:
    import typst

    given = {_MAIN: template.encode(), "data.json": msgspec.json.encode(data), **files}
    with temp_folder() as folder:
        for name, contents in given.items():
            (folder / name).write_bytes(contents)
        try:
            made = typst.compile(folder / _MAIN, root=folder, **how)
        except typst.TypstError as fault:
            line = re.search(rf"{_MAIN}:(\d+)", fault.diagnostic)
            raise TemplateError(fault.message, int(line[1]) if line else None) from None
    return made if isinstance(made, list) else [made]
