"""All that the advisor knows of a family."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from colinea.data.annotations import Annotation
from colinea.data.arrays import Doubles
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of
from colinea.evaluation.advisor.features import (
    annotation_features,
    matching_annotations,
    sequence_features,
)
from colinea.evaluation.advisor.probe import probe_features
from colinea.pipeline.duplicates import encode_all, select_distinct


class FamilyProfile(NamedTuple):
    """A family's features and size, as the advisor takes them."""

    features: dict[str, float]
    size: Doubles  # the number of sequences, and their mean length
    distinct: Family
    annotated: int  # how many records have an annotation


def profile_family(
    records: Records, kind: SequenceType, entries: Sequence[Annotation] | None, runtime: Runtime
) -> FamilyProfile:
    """Computes all the features of a family.

    Without entries there are no features from annotations.
    """
    distinct = select_distinct(encode_all(records, alphabet_of(kind))).family
    if len(distinct) < 2:
        raise InputError(f"{records.source}: has no two different sequences, so any method will do")
    features = sequence_features(records, kind) | probe_features(distinct, runtime)
    annotations = [] if entries is None else matching_annotations(records, entries)
    if entries is not None:
        features |= annotation_features(annotations, len(records))
    size = np.array([len(records), records.starts[-1] / len(records)])
    return FamilyProfile(features, size, distinct, len(annotations))
