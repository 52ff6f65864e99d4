"""The flags of the options that `settings` declares."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from enum import Enum, StrEnum
from functools import wraps
from typing import Annotated, Any, Literal, TypeAlias, cast, get_args, get_origin

import typer

from speechseg.settings import Argument, Options, arguments_of, options_from

Command: TypeAlias = Callable[..., None]


def with_flags(*names: str) -> Callable[[Command], Command]:
    """In place of a command's parameter `options`, put a flag for each of these options."""
    declared = arguments_of(Options)
    arguments = {name: declared[name] for name in names}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def flagged(**given: Any) -> None:
            values = {name: _value(given.pop(name), argument) for name, argument in arguments.items()}
            command(**given, options=options_from(values, "the command line"))

        parameters: list[inspect.Parameter] = []
        for own in inspect.signature(command, eval_str=True).parameters.values():
            flags = (_parameter(name, argument) for name, argument in arguments.items())
            parameters += flags if own.name == "options" else [own.replace(kind=own.KEYWORD_ONLY)]
        vars(flagged)["__signature__"] = inspect.Signature(parameters)
        flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return flagged

    return decorate


def _parameter(name: str, argument: Argument) -> inspect.Parameter:
    option, default = argument.option, argument.field.default
    kind: Any = argument.field.annotation
    if kind is bool:
        default = False
    elif get_origin(kind) is dict:
        kind, default = list[str] | None, None
    elif get_origin(kind) is Literal:
        kind = cast(Any, StrEnum)(name, get_args(kind))
    else:
        kind = next((number for number in (int, float) if number in (kind, *get_args(kind))), str) | None
    low, high = (
        next((getattr(one, key) for one in argument.field.metadata if hasattr(one, key)), None) for key in ("ge", "le")
    )
    flag = typer.Option(
        option.flag or f"--{name.replace('_', '-')}", help=option.help, metavar=option.metavar, min=low, max=high
    )
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag])


def _value(given: Any, argument: Argument) -> Any:
    if isinstance(given, bool):
        # A switch turns its option's default round.
        return given != argument.field.default
    if isinstance(given, list):
        return _pairs(given, argument)
    return given.value if isinstance(given, Enum) else given


def _pairs(entries: list[str], argument: Argument) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries:
        key, _, value = map(str.strip, entry.partition("="))
        if not key or not value:
            cause = f"write it as {argument.option.metavar}, and not as {entry!r}"
            raise typer.BadParameter(cause, param_hint=argument.option.flag)
        if pairs.setdefault(key, value) != value:
            raise typer.BadParameter(f"{key!r} is given two names", param_hint=argument.option.flag)
    return pairs
