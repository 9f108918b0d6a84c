"""A results file's runs as arrays, with a row per family and a column per method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Doubles, Mask
from colinea.data.errors import InputError, OptionError
from colinea.evaluation.benchmark.results import FACTS, VALUES, Results

_LABELS = ("set_name", "name", "subset", "source")


@dataclass(frozen=True, eq=False)
class Table:
    """A benchmark's runs, by family and method."""

    families: Mapping[str, NDArray[Any]]  # the columns of the file's table of that name
    methods: Sequence[str]
    values: Mapping[str, Doubles]  # NaN where there is none
    errors: NDArray[np.object_]  # why a run failed, or None
    succeeded: Mask

    def __len__(self) -> int:
        return len(self.succeeded)

    def __getitem__(self, measure: str) -> Doubles:
        if measure not in self.values:
            raise OptionError(f"unknown measure {measure!r}; there are {', '.join(self.values)}")
        return self.values[measure]

    def column(self, method: str) -> int:
        """The index of a method's column. A method without runs is refused."""
        if method not in self.methods:
            raise OptionError(f"the results have no runs of {method!r}")
        return self.methods.index(method)

    def _cut(self, index: Any) -> "Table":
        values = {name: array[index] for name, array in self.values.items()}
        return replace(
            self, values=values, errors=self.errors[index], succeeded=self.succeeded[index]
        )

    def where(self, chosen: Mask) -> "Table":
        """The table of only the chosen families."""
        families = {name: column[chosen] for name, column in self.families.items()}
        return replace(self._cut(chosen), families=families)

    def of_methods(self, methods: Sequence[str]) -> "Table":
        """The table of only these methods, in this order."""
        columns = [self.column(method) for method in methods]
        return replace(self._cut(np.s_[:, columns]), methods=list(methods))

    def keeping(self, runs: Mask) -> "Table":
        """The table of the methods that have any of these runs."""
        return self.of_methods([self.methods[k] for k in np.flatnonzero(runs.any(axis=0)).tolist()])

    @property
    def tried(self) -> Mask:
        """Marks the runs that were made, whether they succeeded or failed."""
        return self.succeeded | self.errors.astype(np.bool_)

    def of_set(self, name: str) -> "Table":
        """The table of one set's families, and of the methods that were tried on any of them."""
        table = self.where(self.families["set_name"] == name)
        return table.keeping(table.tried)

    @property
    def sets(self) -> list[str]:
        """The names of the benchmark sets, in the order of their families."""
        return list(dict.fromkeys(self.families["set_name"].tolist()))


def load_table(results: Results) -> Table:
    """Reads all the runs of an open results file. An empty or damaged one is refused."""
    if not results.query("SELECT 1 FROM runs LIMIT 1"):
        raise InputError(f"{results.source}: holds no runs")
    try:
        return _load(results)
    except (ValueError, TypeError, LookupError) as error:
        raise InputError(f"{results.source}: is damaged ({error})") from None


def _load(results: Results) -> Table:
    # SQLite's own shell deletes a family or a method without its runs.
    runs = results.query(
        f"SELECT family, method, error, {', '.join(VALUES)} FROM runs "
        "WHERE family IN (SELECT id FROM families) AND method IN (SELECT id FROM methods)"
    )
    families = results.query(
        "SELECT * FROM families WHERE id IN (SELECT family FROM runs) ORDER BY set_name, name"
    )
    methods = results.query("SELECT * FROM methods WHERE id IN (SELECT method FROM runs)")
    row_of = {family["id"]: row for row, family in enumerate(families)}
    column_of = {method["id"]: column for column, method in enumerate(methods)}
    places = [row_of[run[0]] for run in runs], [column_of[run[1]] for run in runs]
    shape = len(families), len(methods)
    values = np.full((*shape, len(VALUES)), np.nan)
    values[places] = np.array([run[3:] for run in runs], np.float64)
    errors, succeeded = np.full(shape, None), np.zeros(shape, np.bool_)
    errors[places] = [run[2] for run in runs]
    succeeded[places] = [run[2] is None for run in runs]
    return Table(
        {name: np.array([family[name] for family in families], str) for name in _LABELS}
        | {name: np.array([family[name] for family in families], np.float64) for name in FACTS},
        [str(method["name"]) for method in methods],
        {name: values[..., index] for index, name in enumerate(VALUES)},
        errors,
        succeeded,
    )
