"""What Colinea raises for a cause that the user can fix. Anything else is a bug."""

import warnings

_LONGEST_EXCERPT = 200


class ColineaError(ValueError):
    """The base of Colinea's errors. Its message is one line."""


class InputError(ColineaError):
    """The sequences, or another input, cannot be used."""


class OptionError(ColineaError):
    """An option has a value that makes no sense."""


class TooLargeError(ColineaError):
    """The work is past a stated limit, or would not fit in memory."""


class ColineaWarning(UserWarning):
    """The input was aligned, but may not be what the user meant."""


def warn_of_input(message: str) -> None:
    """Warns of how an input was read, where there is no result yet to carry the warning."""
    warnings.warn(message, ColineaWarning, stacklevel=2)


def excerpt(cause: object) -> str:
    """Fits another library's message, or a user's text, in one line."""
    text = " ".join(str(cause).split())
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "..."


def describe_failure(error: BaseException) -> str:
    """Words the one line that tells a user what went wrong."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        name = error.filename2 or error.filename  # a rename has two, and users know the second
        return f"{name}: {error.strerror}" if name else error.strerror
    return str(error)
