"""Settings: the fields of a frozen dataclass, checked against their annotations.

The command, the API and training recipes all go through here, so they accept the same values.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Self, Union, get_args, get_origin

import numpy as np

from colinea.data.errors import OptionError


class Range(NamedTuple):
    """The values that a number may take, both ends included."""

    least: float
    most: float = math.inf

    def __str__(self) -> str:
        if self.most == math.inf:
            return f"at least {self.least:,}"
        return f"from {self.least:,} to {self.most:,}"


Count = Annotated[int, Range(0)]
Positive = Annotated[int, Range(1)]
Share = Annotated[float, Range(0, 1)]
# The profile kernel works in single precision, and multiplies a cost by up to a few hundred.
Cost = Annotated[float, Range(0, 1000)]

_TRUTH = {"true": True, "false": False, "1": True, "0": False}


def _whole_numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.strip("()[]").replace(",", " ").split()))


# By annotation: the types accepted, how text is read, and what a message calls such a value.
_KINDS: Mapping[object, tuple[Any, Any, str]] = {
    bool: (Integral | np.bool_, lambda text: _TRUTH[text.lower()], "true or false"),
    int: (Integral, int, "a whole number"),
    float: (Real, float, "a number"),
    tuple: (tuple | list, _whole_numbers, "whole numbers, such as 1,3,7"),
}


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _kind(annotation: Any) -> Any:
    """The type that an annotation names first, without its range or its items' type."""
    first = _alternatives(annotation)[0]
    return get_args(first)[0] if get_origin(first) is Annotated else get_origin(first) or first


def _check(name: str, value: Any, annotation: Any) -> None:
    """Alternatives after the first are None, or a function of the user's."""
    first, *others = _alternatives(annotation)
    if others and (value is None if NoneType in others else callable(value)):
        return
    kind = _kind(first)
    if kind is Literal and value not in get_args(first):
        raise OptionError(f"{name} must be one of {', '.join(get_args(first))}, not {value!r}")
    if kind in _KINDS:
        accepted, _, description = _KINDS[kind]
        if not isinstance(value, accepted) or value != value:
            raise OptionError(f"{name} must be {description}, not {value!r}")
    if kind is tuple:
        for item in value:
            _check(name, item, get_args(first)[0])
    for limits in getattr(first, "__metadata__", ()):
        if isinstance(limits, Range) and not limits.least <= value <= limits.most:
            raise OptionError(f"{name} must be {limits}, not {value}")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A value whose fields are checked when it is made. Defaults are trusted."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                _check(field.name, value, field.type)

    def changed(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values. An unknown name is refused."""
        known = [field.name for field in fields(self)]
        for name in values:
            if name not in known:
                raise OptionError(f"there is no setting {name!r}; there are {', '.join(known)}")
        return replace(self, **values) if values else self

    def parse(self, assignments: Iterable[str]) -> dict[str, Any]:
        """Reads NAME=VALUE texts, each as the kind of value that its field has."""
        kinds = {field.name: _kind(field.type) for field in fields(self)}
        values = {}
        for assignment in assignments:
            name, equals, text = assignment.partition("=")
            if not equals:
                raise OptionError(f"--set takes NAME=VALUE, not {assignment!r}")
            name = name.replace("-", "_")
            _, read, description = _KINDS.get(kinds.get(name), (str, str, "text"))
            try:
                values[name] = read(text)
            except (KeyError, ValueError):
                raise OptionError(f"{name} takes {description}, not {text!r}") from None
        return values
