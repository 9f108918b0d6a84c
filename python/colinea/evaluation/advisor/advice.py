"""Which method is worth its time on a family."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from colinea.data.errors import ColineaError, InputError, OptionError
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, detect_type
from colinea.evaluation.advisor.criteria import suitable
from colinea.evaluation.advisor.features import ANNOTATION_FEATURES
from colinea.evaluation.advisor.model import Advisor, load_advisor, shipped_advisor
from colinea.evaluation.advisor.obstacles import obstacle
from colinea.evaluation.advisor.profile import FamilyProfile, profile_family
from colinea.io.sources import Source, load_records
from colinea.io.streams import PathLike
from colinea.pipeline.outliers import looks_unrelated

# The paper's tolerance, the model's error, is mostly what all methods share on a family. It would
# give up points of accuracy to save milliseconds.
TOLERANCE = 0.02
# How far past the largest training family a prediction goes without a warning.
_TRUSTED_FACTOR = 2


class Prediction(NamedTuple):
    """What one method is expected to give on a family."""

    method: str
    accuracy: float  # from 0 to 1
    seconds: float | None  # of CPU, on the machine that made the training runs
    suitable: bool


@dataclass(frozen=True)
class Advice:
    """The predictions for a family, and the method to use."""

    predictions: list[Prediction]  # the most accurate first
    recommended: str  # the cheapest of the suitable
    measure: str
    tolerance: float
    error: float  # the model's mean relative error, on families that it has not seen
    features: dict[str, float]
    warnings: list[str]
    unrelated: bool  # most sequences have no detectable homologue, which the model never saw

    def as_dict(self) -> dict[str, Any]:
        """Converts the advice to plain values, for JSON."""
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
    return warnings


def _choose(
    advisor: Advisor, profile: FamilyProfile, tolerance: float, source: str, threads: int
) -> tuple[list[Prediction], str, list[str]]:
    """The predictions, the recommendation, and warnings about it."""
    accuracies = advisor.accuracies(profile.features)
    seconds = advisor.seconds(profile.size)
    possible, warnings = accuracies.copy(), []
    while not np.isnan(possible).all():
        is_suitable = suitable(possible, tolerance)
        candidates = np.flatnonzero(is_suitable).tolist()
        cheapest = min(candidates, key=lambda k: (seconds[k] or np.inf, -accuracies[k]))
        name = advisor.methods[cheapest]
        if reason := obstacle(name, profile.distinct, threads):
            warnings.append(f"{name} would be recommended, but {reason}")
            possible[cheapest] = np.nan
            continue
        if (profile.size > _TRUSTED_FACTOR * advisor.largest[cheapest]).any():
            count, length = advisor.largest[cheapest]
            warnings.append(
                f"{source}: the model has seen {name} on at most {count:,.0f} sequences and a mean "
                f"length of {length:,.0f}, so its prediction is rough"
            )
        times = [each or None for each in seconds.tolist()]  # 0 is a method that was not timed
        predictions = map(
            Prediction, advisor.methods, accuracies.tolist(), times, is_suitable.tolist()
        )
        return sorted(predictions, key=lambda each: -each.accuracy), name, warnings
    raise ColineaError(f"{source}: none of the model's methods can run here; {warnings[-1]}")


def advise_on(
    records: Records,
    model: Advisor | PathLike | None,
    annotations: PathLike | None,
    tolerance: float,
    kind: SequenceType | None,
    runtime: Runtime,
) -> Advice:
    """Profiles the records, and predicts by the given model or else the shipped one."""
    if not 0 <= tolerance <= 1:
        raise OptionError(f"tolerance must be from 0 to 1, not {tolerance}")
    kind = kind or detect_type(records)
    model = shipped_advisor(kind == "protein") if model is None else model
    advisor = model if isinstance(model, Advisor) else load_advisor(model)
    if advisor.is_protein != (kind == "protein"):
        trained_on = "proteins" if advisor.is_protein else "DNA or RNA"
        raise InputError(f"{records.source}: is {kind}, but the model is for {trained_on}")
    entries = None
    if annotations is not None:
        from colinea.io.annotations import load_annotations

        entries = load_annotations(annotations)
    profile = profile_family(records, kind, entries, runtime)
    warnings = _check_match(advisor, profile, records)
    predictions, best, notes = _choose(advisor, profile, tolerance, records.source, runtime.threads)
    if unrelated := looks_unrelated(profile.distinct, runtime):
        notes.append(
            f"{records.source}: looks unrelated: most of its sequences have no detectable homology "
            "to the rest, and the predictions hold only for homologues"
        )
    return Advice(
        predictions,
        best,
        advisor.measure,
        tolerance,
        advisor.error,
        profile.features,
        warnings + notes,
        unrelated,
    )


def advise(
    sequences: Source,
    *,
    model: Advisor | PathLike | None = None,
    annotations: PathLike | None = None,
    tolerance: float = TOLERANCE,
    type: SequenceType | None = None,
    threads: int | None = None,
) -> Advice:
    """Predicts each method's accuracy and time, and recommends the cheapest that is suitable.

    A method is suitable if it is predicted to come within `tolerance`, a share, of the best.
    `annotations` is a UniProt flat file or BAliBASE XML, for a model that was trained with them.
    """
    records, runtime = load_records(sequences), Runtime.using(threads)
    return advise_on(records, model, annotations, tolerance, type, runtime)
