"""Checks on where a result will go, made before the work."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from colinea.data.errors import OptionError
from colinea.io.streams import PathLike
from colinea.methods.products import check_targets


def check_outputs(outputs: Sequence[PathLike], inputs: Iterable[object]) -> None:
    """A report must replace neither another report nor what it is made from."""
    check_targets(*outputs)
    paths = (each for each in inputs if isinstance(each, str | Path) and each != "-")
    taken = {Path(each).resolve() for each in paths}
    for output in outputs:
        if Path(output).resolve() in taken:
            raise OptionError(f"{output}: would replace an input")
