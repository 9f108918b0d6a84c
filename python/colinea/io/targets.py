"""Checks on where results will go, made before the work."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from colinea.data.errors import OptionError
from colinea.io.streams import PathLike, check_writable, is_stream


def identity(path: PathLike, standard: int = 0) -> tuple[int, int] | None:
    """Identifies a regular file, by any name or link of it. "-" is the descriptor `standard`."""
    try:
        status = os.stat(standard if path == "-" else path)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def check_distinct(outputs: Iterable[PathLike], inputs: Iterable[object] = ()) -> None:
    """Refuses an output that would replace another, or an input that is a path."""
    read = {identity(each) for each in inputs if isinstance(each, str | os.PathLike)} - {None}
    written: set[object] = set()
    for path in outputs:
        file = identity(path, 1)
        if file in read:
            name = "standard output" if path == "-" else path
            raise OptionError(f"{name}: would replace an input; choose another output")
        if not file and path != "-" and is_stream(Path(path)):
            continue
        # A file that does not exist yet is known by its path.
        place = file or (path if path == "-" else os.path.realpath(path))
        if place in written:
            raise OptionError(f"{path}: is named for two outputs")
        written.add(place)


def check_targets(*outputs: PathLike, inputs: Iterable[object] = ()) -> None:
    """Raises now what writing them would raise after the work, or if that would lose a file."""
    for path in outputs:
        check_writable(path)
    check_distinct(outputs, inputs)
