"""Finds a report's templates, a user's before the bundled ones, and fills them in."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from jinja2 import (
    Environment,
    FunctionLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from decklog.domain.errors import BadInput, NotFound
from decklog.domain.words import listed, sentence
from decklog.importers.files import read_text
from decklog.store.files import expanded, make_folder, write_file

NAMES = (
    "report.html.j2",
    "report.css",
    "report.js",
    "report.typ",
    "report.md.j2",
    "report.bbcode.j2",
)
_BUNDLED = Path(__file__).with_name("templates")


class Templates:
    def __init__(self, folder: str | Path | None = None) -> None:
        self._folders = [_BUNDLED] if folder is None else [_checked(folder), _BUNDLED]
        self._filled: set[str] = set()

    def path(self, name: str) -> Path:
        """Finds a template by its bare name, so that none can include a file from elsewhere."""
        for folder in self._folders:
            if Path(name).name == name and (folder / name).is_file():
                return folder / name
        raise TemplateNotFound(name, f"there is no template called {name}")

    def text(self, name: str) -> str:
        path = self.path(name)
        if path.parent == _BUNDLED:  # Its encoding is known, and what guesses one is slow to load.
            return path.read_text("utf-8")
        return read_text(path, exactly=True)

    def fill(
        self,
        name: str,
        escaped: Callable[[str], str],
        filters: Mapping[str, Callable[[Any], str]],
        **values: object,
    ) -> str:
        """Renders a template, with all that it prints `escaped` for its format."""

        def finished(value: object) -> Markup:
            return value if isinstance(value, Markup) else Markup(escaped(str(value)))

        # The sandbox is for users' templates. It would double the time that the bundled ones take.
        environment = ImmutableSandboxedEnvironment if self._folders[1:] else Environment
        jinja = environment(
            loader=FunctionLoader(self._load),
            optimized=False,  # Each template is filled in only once.
            autoescape=True,
            finalize=finished,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        jinja.filters.update(filters)
        try:
            return jinja.get_template(name).render(values)
        except TemplateSyntaxError as fault:
            raise template_error(fault.filename or name, fault.lineno, str(fault.message)) from None
        except Exception as fault:
            stack = traceback.extract_tb(fault.__traceback__)
            within = [frame for frame in stack if frame.filename in self._filled]
            if not (within and self._folders[1:]):
                raise
            raise template_error(within[-1].filename, within[-1].lineno, str(fault)) from None

    def _load(self, name: str) -> tuple[str, str, None]:
        self._filled.add(path := str(self.path(name)))
        return self.text(name), path, None


def template_error(template: str | Path, line: int | None, why: str) -> BadInput:
    where = f"{template}, line {line}" if line else template
    return BadInput(f"{where}: {sentence(why)}")


def copy_out(folder: str | Path) -> list[Path]:
    """Copies those of the bundled templates that are not there already."""
    folder = expanded(folder)
    make_folder(folder)
    missing = (name for name in NAMES if not (folder / name).exists())
    return [write_file(folder / name, [(_BUNDLED / name).read_bytes()]) for name in missing]


def _checked(folder: str | Path) -> Path:
    folder = expanded(folder)
    if not folder.is_dir():
        raise NotFound(
            f"There is no folder of templates called {folder}. "
            f'To make one: decklog templates "{folder}"'
        )
    if not any((folder / name).is_file() for name in NAMES):
        raise NotFound(f"{folder} has no template. Their names are {listed(NAMES)}.")
    return folder
