"""Options that several commands share."""

import argparse
from ast import literal_eval
from dataclasses import fields

from colinea.data.errors import OptionError
from colinea.data.sequence_type import SEQUENCE_TYPES
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method


def add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--type", choices=SEQUENCE_TYPES, type=str.lower, help="default: detected")
    add("-t", "--threads", type=int, metavar="N", help="default: the cores that may be used")
    add("--seed", type=int, default=0, metavar="N", help="for methods that draw at random")
    add("-q", "--quiet", action="store_true", help="no progress bar; warnings are still printed")


def add_method_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-m", "--method", default="auto", metavar="M", help="default: auto")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a setting of the method; may be repeated",
    )


def _parse_value(name: str, text: str, default: object) -> object:
    """Reads the text as the same kind of value as the setting's default."""
    try:
        if isinstance(default, bool):
            return {"true": True, "false": False, "1": True, "0": False}[text.lower()]
        if isinstance(default, int | float):
            return type(default)(text)
        return tuple(literal_eval(text)) if isinstance(default, tuple) else text
    except (KeyError, ValueError, SyntaxError, TypeError):
        raise OptionError(f"{name} takes a value like {default!r}, not {text!r}") from None


def chosen_method(arguments: argparse.Namespace) -> Method:
    method = resolve_method(arguments.method, {"seed": arguments.seed})
    defaults = {field.name: getattr(method, field.name) for field in fields(method)}
    settings = {}
    for assignment in arguments.set:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise OptionError(f"--set takes NAME=VALUE, not {assignment!r}")
        name = name.replace("-", "_")
        settings[name] = _parse_value(name, text, defaults.get(name))
    return resolve_method(method, settings)


def add_scheduler_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
