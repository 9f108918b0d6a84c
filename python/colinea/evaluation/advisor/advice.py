"""Which method is worth its time on a family."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from colinea.data.errors import InputError, OptionError, TooLargeError
from colinea.data.machine import usable_memory
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, detect_type
from colinea.evaluation.advisor.criteria import suitable
from colinea.evaluation.advisor.features import ANNOTATION_FEATURES
from colinea.evaluation.advisor.model import Advisor, load_advisor, shipped_advisor
from colinea.evaluation.advisor.profile import FamilyProfile, profile_family
from colinea.evaluation.advisor.timing import cost_terms
from colinea.io.annotations import load_annotations
from colinea.io.sources import Source, load_records
from colinea.io.streams import PathLike
from colinea.methods.registry import METHODS

# How far past the largest training family a prediction goes without a warning.
_TRUSTED_FACTOR = 2


class Prediction(NamedTuple):
    method: str
    accuracy: float  # from 0 to 1
    seconds: float | None  # of CPU, on the machine that made the training runs
    suitable: bool


@dataclass(frozen=True)
class Advice:
    predictions: list[Prediction]  # the most accurate first
    recommended: str  # the cheapest of the suitable
    measure: str
    tolerance: float
    features: dict[str, float]
    warnings: list[str]

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"predictions": [each._asdict() for each in self.predictions]}


def _check_match(advisor: Advisor, profile: FamilyProfile, records: Records) -> list[str]:
    """Refuses a family that the model cannot judge, and warns of one that it may misjudge."""
    needs_annotations = ANNOTATION_FEATURES & set(advisor.feature_names)
    if lacking := [name for name in advisor.feature_names if name not in profile.features]:
        cause = "; give annotations" if lacking[0] in ANNOTATION_FEATURES else ", which is unknown"
        raise OptionError(f"the model needs the feature {lacking[0]!r}{cause}")
    warnings = []
    if needs_annotations and not profile.annotated:
        raise InputError(f"{records.source}: the annotations name none of its sequences")
    if not needs_annotations and profile.features.keys() >= ANNOTATION_FEATURES:
        warnings.append("this model uses no annotations, so they change no prediction")
    if (profile.size / _TRUSTED_FACTOR > [advisor.most_sequences, advisor.longest]).any():
        warnings.append(
            f"{records.source}: the model has seen at most {advisor.most_sequences:,} sequences "
            f"and a mean length of {advisor.longest:,}, so these predictions are rough"
        )
    return warnings


def advise_on(
    records: Records,
    model: Advisor | PathLike | None,
    annotations: PathLike | None,
    tolerance: float | None,
    kind: SequenceType | None,
    runtime: Runtime,
) -> Advice:
    if tolerance is not None and not 0 <= tolerance <= 1:
        raise OptionError(f"tolerance must be from 0 to 1, not {tolerance}")
    kind = kind or detect_type(records)
    model = shipped_advisor(kind == "protein") if model is None else model
    advisor = model if isinstance(model, Advisor) else load_advisor(model)
    if advisor.is_protein != (kind == "protein"):
        trained_on = "proteins" if advisor.is_protein else "DNA or RNA"
        raise InputError(f"{records.source}: is {kind}, but the model is for {trained_on}")
    entries = None if annotations is None else load_annotations(annotations)
    profile = profile_family(records, kind, entries, runtime)
    warnings = _check_match(advisor, profile, records)
    accuracies, seconds = (
        advisor.accuracies(profile.features),
        advisor.costs @ cost_terms(profile.size),
    )
    memory = usable_memory()
    too_large = [
        name
        for name in advisor.methods
        if name in METHODS
        and METHODS[name]().memory_needed(profile.distinct, runtime.threads) > memory
    ]
    if too_large == advisor.methods:
        raise TooLargeError(f"{records.source}: none of the model's methods would fit in memory")
    if too_large:
        warnings.append(f"{', '.join(too_large)} would not fit in memory")
    tolerance = advisor.error if tolerance is None else tolerance
    is_suitable = suitable(
        np.where(np.isin(advisor.methods, too_large), np.nan, accuracies), tolerance
    )
    predictions = [
        Prediction(
            advisor.methods[k],
            float(accuracies[k]),
            float(seconds[k]) or None,
            bool(is_suitable[k]),
        )
        for k in np.argsort(-accuracies, kind="stable").tolist()
    ]
    cheapest = min((p for p in predictions if p.suitable), key=lambda p: p.seconds or np.inf)
    return Advice(
        predictions, cheapest.method, advisor.measure, tolerance, profile.features, warnings
    )


def advise(
    sequences: Source,
    *,
    model: Advisor | PathLike | None = None,
    annotations: PathLike | None = None,
    tolerance: float | None = None,
    type: SequenceType | None = None,
    threads: int | None = None,
) -> Advice:
    """Predicts each method's accuracy and time, and recommends the cheapest that is suitable.

    A method is suitable if it is predicted to come within `tolerance`, a share, of the best. That
    defaults to the model's mean relative error. `annotations` is a UniProt flat file or BAliBASE
    XML, for a model that was trained with them.
    """
    records, runtime = load_records(sequences), Runtime.using(threads)
    return advise_on(records, model, annotations, tolerance, type, runtime)
