"""A trained advisor, and its file."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.errors import InputError
from colinea.evaluation.advisor.lssvm import Regression, Settings
from colinea.evaluation.advisor.timing import COST_POWERS, cost_terms
from colinea.io.streams import PathLike, open_output, read_text

_FORMAT, _VERSION = "colinea advisor", 1
SHIPPED = Path(__file__).parent / "models"
# No number in a model comes near it, and below it no prediction overflows.
_HUGE = 1e30


def _rounded(array: Doubles) -> Any:
    return np.vectorize(lambda value: float(f"{value:.6g}"))(array).tolist()


@dataclass(frozen=True, eq=False)
class Advisor:
    """Predicts each method's accuracy and CPU time, for one type of sequence."""

    is_protein: bool
    measure: str  # what it predicts
    methods: list[str]
    feature_names: list[str]
    means: Doubles  # of each feature in training
    scales: Doubles
    regression: Regression
    error: float  # its MRE on families that it has not seen
    costs: Doubles  # by method and cost term, in seconds; all 0 for a method that was not timed
    largest: Doubles  # by method: the most sequences that it ran on, and the greatest mean length

    def accuracies(self, features: dict[str, float]) -> Doubles:
        """Predicts each method's accuracy from a family's features."""
        values = np.array([[features[name] for name in self.feature_names]])
        # Far from every training family, an RBF would predict the mean.
        seen = self.regression.support
        within = np.clip((values - self.means) / self.scales, seen.min(axis=0), seen.max(axis=0))
        predicted: Doubles = self.regression.predict(within)[0]
        return predicted

    def seconds(self, size: Doubles) -> Doubles:
        """Predicts each method's CPU seconds from a number of sequences and their mean length."""
        seconds: Doubles = (self.costs * cost_terms(size, self.largest)).sum(axis=1)
        return seconds

    def save(self, path: PathLike) -> None:
        """Writes the advisor as JSON, with a line per field."""
        fields = {"format": _FORMAT, "version": _VERSION} | vars(self) | vars(self.regression)
        del fields["regression"]
        lines = (
            f"{json.dumps(name)}: "
            + json.dumps(_rounded(v) if isinstance(v, np.ndarray) else v, separators=(",", ":"))
            for name, v in fields.items()
        )
        with open_output(path) as stream:
            stream.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _from_fields(fields: dict[str, Any]) -> Advisor:
    methods, names, families = fields["methods"], fields["feature_names"], len(fields["support"])
    if not all(str.isprintable(text) for text in (*methods, *names, fields["measure"])):
        raise ValueError("a name")

    def array(key: str, *shape: int, least: float = -_HUGE) -> Doubles:
        values: Doubles = np.array(fields[key], np.float64).reshape(shape)
        if not least <= values.min() <= values.max() <= _HUGE:
            raise ValueError(key)
        return values

    regression = Regression(
        Settings(*array("settings", len(Settings._fields), least=0).tolist()),
        array("support", families, len(names)),
        array("weights", families, len(methods)),
        array("biases", len(methods)),
    )
    return Advisor(
        bool(fields["is_protein"]),
        fields["measure"],
        list(methods),
        list(names),
        array("means", len(names)),
        array("scales", len(names), least=1 / _HUGE),
        regression,
        float(array("error", least=0)),
        array("costs", len(methods), len(COST_POWERS), least=0),
        array("largest", len(methods), 2, least=0),
    )


def load_advisor(path: PathLike) -> Advisor:
    """Reads an advisor that `Advisor.save` wrote. Another format or version is refused."""
    text = read_text(path)
    try:
        fields = json.loads(text)
        if fields["format"] == _FORMAT and fields["version"] == _VERSION:
            return _from_fields(fields)
        cause = f"it is {fields['format']!r}, version {fields['version']!r}"
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        cause = "it is damaged, or something else"
    raise InputError(f"{path}: is not an advisor's model of version {_VERSION}; {cause}")


@cache
def shipped_advisor(is_protein: bool) -> Advisor:
    """Loads the advisor that comes with Colinea, for proteins or for nucleotides."""
    return load_advisor(SHIPPED / ("protein.json" if is_protein else "nucleotide.json"))
