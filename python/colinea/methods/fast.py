"""One progressive pass over letter profiles, in nearly linear time."""

from dataclasses import dataclass
from typing import ClassVar

from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.models.scoring import MatrixLike
from colinea.stages.letter_profiles import letter_scoring, merge_up
from colinea.stages.quick_tree import quick_tree

# Bytes: copies of the text, codes and column numbers; the tree and names; profiles being merged.
_PER_RESIDUE, _PER_SEQUENCE, _PER_COLUMN_AND_THREAD = 24, 1000, 1500


@dataclass(frozen=True, kw_only=True)
class Fast(Method):
    """A gap of k residues costs gap_open + (k - 1) * gap_extend. None is the type's default."""

    ignores_order: ClassVar[bool] = True

    matrix: "MatrixLike | None" = None
    gap_open: float | None = None
    gap_extend: float | None = None

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        scoring = letter_scoring(family.alphabet, self.matrix, self.gap_open, self.gap_extend)
        tree = tree or quick_tree(family, runtime, self.seed)
        return Result(merge_up(family, tree, scoring, runtime), tree)

    def memory_needed(self, family: Family, threads: int) -> float:
        columns = int(family.lengths.max()) * min(threads, len(family) // 2)
        held = _PER_RESIDUE * len(family.codes) + _PER_SEQUENCE * len(family)
        return held + _PER_COLUMN_AND_THREAD * columns * len(family.alphabet.definite) / 20
