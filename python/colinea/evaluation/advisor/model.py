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
from colinea.evaluation.advisor.timing import COST_POWERS
from colinea.io.streams import PathLike, open_output, read_text

_FORMAT, _VERSION = "colinea advisor", 1
SHIPPED = Path(__file__).parent / "models"


def _rounded(array: Doubles) -> Any:
    return np.vectorize(lambda value: float(f"{value:.7g}"))(array).tolist()


@dataclass(frozen=True, eq=False)
class Advisor:
    is_protein: bool
    measure: str  # what it predicts
    methods: list[str]
    feature_names: list[str]
    means: Doubles  # of each feature in training
    scales: Doubles
    regression: Regression
    error: float  # its MRE on families that it has not seen
    costs: Doubles  # by method and cost term, in seconds; all 0 for a method that was not timed
    most_sequences: int  # in a training family
    longest: int  # mean length, likewise

    def accuracies(self, features: dict[str, float]) -> Doubles:
        values = np.array([[features[name] for name in self.feature_names]])
        # Far from every training family, an RBF would predict the mean.
        seen = self.regression.support
        within = np.clip((values - self.means) / self.scales, seen.min(axis=0), seen.max(axis=0))
        predicted: Doubles = self.regression.predict(within)[0]
        return predicted

    def save(self, path: PathLike) -> None:
        """As JSON, with a line per field."""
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
    methods, names = ([str(name) for name in fields[key]] for key in ("methods", "feature_names"))
    families = len(fields["support"])

    def array(key: str, *shape: int) -> Doubles:
        values: Doubles = np.asarray_chkfinite(fields[key], np.float64).reshape(shape)
        return values

    regression = Regression(
        Settings(len(names), *array("settings", len(Settings._fields))[1:].tolist()),
        array("support", families, len(names)),
        array("coefficients", families, len(methods)),
        float(array("bias")),
    )
    return Advisor(
        bool(fields["is_protein"]),
        str(fields["measure"]),
        methods,
        names,
        array("means", len(names)),
        array("scales", len(names)),
        regression,
        float(array("error")),
        array("costs", len(methods), len(COST_POWERS)),
        int(fields["most_sequences"]),
        int(fields["longest"]),
    )


def load_advisor(path: PathLike) -> Advisor:
    text = read_text(path)
    try:
        fields = json.loads(text)
        if fields["format"] == _FORMAT and fields["version"] == _VERSION:
            return _from_fields(fields)
        cause = f"it is {fields['format']!r}, version {fields['version']!r}"
    except (ValueError, KeyError, TypeError, RecursionError):
        cause = "it is damaged, or something else"
    raise InputError(f"{path}: is not an advisor's model of version {_VERSION}; {cause}")


@cache
def shipped_advisor(is_protein: bool) -> Advisor:
    return load_advisor(SHIPPED / ("protein.json" if is_protein else "nucleotide.json"))
