"""What the advisor learns from: a results file's runs, and the features of their families."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from colinea.batch.plan import family_name
from colinea.data.annotations import Annotation
from colinea.data.arrays import Doubles, Indices, Mask
from colinea.data.errors import InputError, OptionError
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import detect_type
from colinea.evaluation.advisor.profile import profile_family
from colinea.evaluation.benchmark.groups import parent_family
from colinea.evaluation.benchmark.table import Table
from colinea.io.annotations import load_annotations
from colinea.io.sources import load_records
from colinea.io.streams import PathLike

FOLDS = 10
# Fitting takes time cubic in the families, and in the runs that are held out or missing.
_MOST_FAMILIES, _MOST_UNKNOWN = 1000, 2500
_FEWEST_FAMILIES = 10
# The measures that run from 0 to 1.
ACCURACIES = ("sp", "tc", "developer", "modeler", "ac_w", "ac_a", "acc_scr")


@dataclass(frozen=True, eq=False)
class Examples:
    """The advisor's training set: features and runs. Each array has a row per family."""

    is_protein: bool
    measure: str
    feature_names: Sequence[str]
    features: Doubles
    methods: Sequence[str]
    accuracy: Doubles  # by method; NaN where there is no example
    seconds: Doubles
    sizes: Doubles
    groups: Indices  # families that share sequences have one number
    subsets: Sequence[str]

    def with_features(self, names: Sequence[str]) -> "Examples":
        """The same examples with only these features, in this order."""
        columns = [self.feature_names.index(name) for name in names]
        return replace(self, feature_names=names, features=self.features[:, columns])


def _annotation_source(place: PathLike) -> Callable[[str], list[Annotation]]:
    """One file for all families, or a folder with a file named after each."""
    load = cache(load_annotations)
    if not Path(place).is_dir():
        return lambda _: load(Path(place))
    files = {family_name(path): path for path in Path(place).iterdir()}
    return lambda family: load(files[family]) if family in files else []


def _sample(is_example: Mask) -> list[int]:
    """As many families as can be fitted. Each method draws its own in turn, so none runs short."""
    shuffled = np.random.default_rng(0).permutation(len(is_example))
    shuffled = shuffled[is_example[shuffled].any(axis=1)]
    is_run = is_example[shuffled]
    turns = np.where(is_run, is_run.cumsum(axis=0), np.inf).min(axis=1, initial=np.inf)
    drawn = shuffled[np.argsort(turns, kind="stable")][:_MOST_FAMILIES]
    unknown = np.where(is_example[drawn], 1 / FOLDS, 1).sum(axis=1).cumsum()
    return sorted(drawn[unknown <= _MOST_UNKNOWN].tolist())


def load_examples(
    table: Table,
    runtime: Runtime,
    measure: str = "sp",
    annotations: PathLike | None = None,
    least_accuracy: float = 0,
) -> Examples:
    """Builds the training set from a benchmark's runs and its families' features.

    Runs below `least_accuracy` are dropped. A method need not have run on every family.
    """
    if measure not in ACCURACIES:
        raise OptionError(f"the measure must be one of {', '.join(ACCURACIES)}, not {measure!r}")
    table = table.keeping(table[measure] >= least_accuracy)
    is_example = table[measure] >= least_accuracy
    entries_of = None if annotations is None else _annotation_source(annotations)
    rows, profiles, kinds = [], [], set()
    chosen = _sample(is_example)
    for done, row in enumerate(chosen, 1):
        records = load_records(str(table.families["source"][row]))
        entries = entries_of(table.families["name"][row]) if entries_of else None
        if len({residues.upper() for residues in records.residues if residues}) > 1:
            kind = detect_type(records)
            kinds.add(kind == "protein")
            rows.append(row)
            profiles.append(profile_family(records, kind, entries, Runtime(runtime.threads)))
        runtime.report("features", done, len(chosen))
    if len(kinds) > 1:
        raise InputError("the results mix proteins with DNA or RNA; a model is for one of the two")
    parents = [parent_family(name) for name in table.families["name"][rows].tolist()]
    groups = np.unique(parents, return_inverse=True)[1]
    counts = {m: len(set(groups[is_example[rows, k]])) for k, m in enumerate(table.methods)}
    method, count = min(counts.items(), key=lambda item: item[1], default=("any method", 0))
    if count < _FEWEST_FAMILIES:
        raise InputError(
            f"the results score {method} on {count} unrelated families, and training needs "
            f"{_FEWEST_FAMILIES}; run it on more, or choose other methods"
        )
    if annotations is not None and not any(profile.annotated for profile in profiles):
        raise InputError(f"{annotations}: names none of the families' sequences")
    return Examples(
        kinds.pop(),
        measure,
        list(profiles[0].features),
        np.array([list(profile.features.values()) for profile in profiles]),
        table.methods,
        np.where(is_example, table[measure], np.nan)[rows],
        table["cpu_seconds"][rows],
        np.array([profile.size for profile in profiles]),
        groups,
        table.families["subset"][rows].tolist(),
    )
