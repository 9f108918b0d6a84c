"""What a stronger model says of sequences that have no reference.

References are too few to teach a network what a neighbourhood implies. Predicting a teacher's
description of each residue does teach it, and needs only sequences.
"""

import numpy as np

from colinea.data.arrays import Floats
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.context import EXTRAS, ContextModel

_EXTRAS_SCALE = 0.3  # the bias and gap costs matter less than the match vector


class Lessons:
    def __init__(self, family: Family, teacher: ContextModel, runtime: Runtime) -> None:
        # Each number is scaled by its effect on the teacher's scores.
        gains = abs(teacher.arrays["gains"])
        scales = np.r_[np.sqrt(gains[:-EXTRAS]), _EXTRAS_SCALE * gains[-EXTRAS:]]
        answers = teacher.describe(family, runtime) * scales
        answers -= answers.mean(axis=0, dtype=np.float64)
        answers /= answers.std(dtype=np.float64)
        self.width = len(gains)
        self._family, self._answers = family, np.split(answers, family.starts[1:-1])

    def draw(self, count: int, generator: np.random.Generator) -> tuple[Family, Floats]:
        chosen = generator.integers(len(self._family), size=count)
        return self._family.take(chosen), np.concatenate([self._answers[k] for k in chosen])
