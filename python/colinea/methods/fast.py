"""One progressive pass over letter profiles, in nearly linear time."""

from dataclasses import dataclass
from typing import ClassVar

from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.memory import quick_memory
from colinea.engine.neighbours import spanning_tree
from colinea.engine.quick_merges import letter_scoring, merge_quickly, quick_scoring
from colinea.methods.base import Method, Result
from colinea.models.scoring import MatrixLike


@dataclass(frozen=True, kw_only=True)
class Fast(Method):
    """A gap of k residues costs gap_open + (k - 1) * gap_extend. None is the type's default."""

    ignores_order: ClassVar[bool] = True

    matrix: "MatrixLike | None" = None
    gap_open: float | None = None
    gap_extend: float | None = None

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Merges up the given tree, or else the single-linkage tree."""
        alphabet = family.alphabet
        scoring = quick_scoring(alphabet, self.matrix, self.gap_open, self.gap_extend)
        native = letter_scoring(alphabet, scoring)
        forest = Forest.of_tree(tree) if tree else spanning_tree(family, runtime, self.seed).forest
        columns = merge_quickly(family, forest, native, runtime)
        return Result(Layout.of_columns(columns, family.starts), tree or forest.tree())

    def memory_needed(self, family: Family, threads: int) -> float:
        return quick_memory(family, threads)
