"""PDF pages, set by Typst. Users' text reaches a template as data, and so is never markup."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import typst


def as_pdf(template: str, data: object, files: Mapping[str, bytes] | None = None) -> bytes:
    """The template reads `data.json` and the `files`, and can reach nothing else on the disk."""
    given = {"main.typ": template.encode(), "data.json": msgspec.json.encode(data), **(files or {})}
    with TemporaryDirectory() as folder:
        for name, contents in given.items():
            (Path(folder) / name).write_bytes(contents)
        return typst.compile(Path(folder) / "main.typ", root=Path(folder), format="pdf")
