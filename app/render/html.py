"""Sheets and still pictures as HTML."""

import io
from base64 import b64encode

from decklog.domain.scene import Sheet
from decklog.render.text import escaped


def table(sheet: Sheet, marked: tuple[int, ...] = ()) -> str:
    sheet = sheet.without_blank_columns()
    head = "".join(f'<th scope="col">{escaped(column)}</th>' for column in sheet.columns)
    rows = ("".join(f"<td>{escaped(cell)}</td>" for cell in row) for row in sheet.rows)
    tags = ("<tr>", '<tr class="marked">')
    body = "".join(f"{tags[i in marked]}{row}</tr>" for i, row in enumerate(rows))
    return (
        f"<table><caption>{escaped(sheet.title)}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def photograph(jpeg: bytes, description: str, longest: int | None = None) -> str:
    """An image tag that holds the JPEG, shrunk to the `longest` side in pixels if given."""
    if longest:
        from PIL import Image

        with Image.open(io.BytesIO(jpeg), formats=("JPEG",)) as picture:
            picture.thumbnail((longest, longest))
            picture.save(smaller := io.BytesIO(), "JPEG")
        jpeg = smaller.getvalue()
    source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return f'<img src="{source}" alt="{escaped(description)}">'


def in_notebook(inner: str) -> str:
    """Wraps HTML so that a notebook does not typeset text between dollar signs as maths."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width: 860px">{inner}</div>'
