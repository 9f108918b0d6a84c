"""Checks of a method's settings."""

from collections.abc import Collection

from colinea.data.errors import OptionError
from colinea.methods.base import Method

# The profile kernel works in single precision, and multiplies a cost by up to a few hundred.
_LARGEST_COST = 1000


def require_choice(method: Method, setting: str, choices: Collection[str]) -> None:
    if (value := getattr(method, setting)) not in tuple(choices):
        raise OptionError(f"{setting} must be one of {', '.join(choices)}, not {value!r}")


def require_costs(method: Method, *settings: str) -> None:
    for name in settings:
        if not 0 <= (value := getattr(method, name)) <= _LARGEST_COST:
            raise OptionError(f"{name} must be from 0 to {_LARGEST_COST}, not {value}")
