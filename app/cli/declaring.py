"""Makes Click commands from annotated functions.

Typer does the same, but it loads Pydantic, which takes longer than most commands do.
"""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import click

Function = TypeVar("Function", bound=Callable[..., None])

_INTERRUPTED = 130


class Argument:
    def __init__(self, metavar: str | None = None, help: str = "") -> None:
        self.metavar, self.help = metavar, help


class Option:
    """With no `flags`, it is called after its parameter. The `settings` are Click's."""

    def __init__(self, *flags: str, **settings: Any) -> None:
        self.flags, self.settings = flags, settings


class Commands:
    """One module's commands. Each is put together only when it is wanted."""

    def __init__(self) -> None:
        self.makers: dict[str, Callable[[], click.Command]] = {}

    def command(self, name: str = "", *, dashes: bool = False) -> Callable[[Function], Function]:
        """With `dashes`, a word that looks like an unknown option is taken as an argument."""

        def declare(function: Function) -> Function:
            called = name or function.__name__.replace("_", "-")
            settings = {"ignore_unknown_options": dashes}
            self.makers[called] = lambda: _Command(called, settings, **_parts(function))
            return function

        return declare


class Program(click.Group):
    """`first` takes the options that come before a command. `redirections` answer guesses."""

    def __init__(
        self,
        name: str,
        first: Callable[..., None],
        groups: Iterable[Commands],
        redirections: Mapping[str, str],
    ) -> None:
        super().__init__(name, **_parts(first))
        self._redirections = redirections
        self._makers = {name: make for group in groups for name, make in group.makers.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._makers)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self._makers:
            return self._makers[cmd_name]()
        if cmd_name in self._redirections:
            ctx.fail(f'There is no command "{cmd_name}". {self._redirections[cmd_name]}')
        # Click suggests the nearest of those that it holds.
        self.commands = {name: make() for name, make in self._makers.items()}
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)  # Click would exit with 1, which says that a check failed.


class _Argument(click.Argument):
    about = ""


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_extra_args = True
        if extra := super().parse_args(ctx, args):
            ctx.fail(
                f'"{" ".join(extra)[:60]}" is more than this command takes. '
                "Put quotation marks round any name or text that has spaces in it."
            )
        return extra

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        arguments = (each for each in self.params if isinstance(each, _Argument) and each.about)
        if rows := [(each.human_readable_name, each.about) for each in arguments]:
            with formatter.section("Arguments"):
                formatter.write_dl(rows)
        super().format_options(ctx, formatter)


def _parts(function: Callable[..., None]) -> dict[str, Any]:
    wanted = dict(inspect.signature(function).parameters)
    has_context = wanted.pop("context", None)

    def call(**given: Any) -> None:
        context = {"context": click.get_current_context()} if has_context else {}
        lists = {key: list(v) or None for key, v in given.items() if isinstance(v, tuple)}
        function(**context | given | lists)

    return {"callback": call, "help": function.__doc__, "params": [*map(_made, wanted.values())]}


def _made(parameter: inspect.Parameter) -> click.Parameter:
    kind, declared = get_args(parameter.annotation)
    if get_origin(kind) in (Union, UnionType):
        (kind,) = (each for each in get_args(kind) if each is not NoneType)
    if many := get_origin(kind) is list:
        (kind,) = get_args(kind)
    name, required = parameter.name, parameter.default is parameter.empty
    choice = click.Choice(get_args(kind)) if get_origin(kind) is Literal else None
    settings: dict[str, Any] = {"type": choice or kind, "required": required}
    if not (required or many):
        settings["default"] = parameter.default
    if isinstance(declared, Argument):
        shown = declared.metavar or ("|".join(get_args(kind)) if choice else name.upper())
        shown = (shown if required else f"[{shown}]") + "..." * many
        argument = _Argument([name], nargs=-1 if many else 1, metavar=shown, **settings)
        argument.about = declared.help
        return argument
    if kind is bool:
        settings["is_flag"] = True
    elif not required and parameter.default:
        settings["show_default"] = True
    flags = declared.flags or (f"--{name.replace('_', '-')}",)
    return click.Option([*flags, name], multiple=many, **settings | declared.settings)
