"""One progressive pass over letter profiles, in nearly linear time."""

from dataclasses import dataclass

from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.memory import quick_memory
from colinea.engine.neighbours import pairs_of, spanning_tree
from colinea.engine.plan import Plan
from colinea.engine.quick_merges import quick_scoring
from colinea.methods.planned import PlannedMethod
from colinea.models.scoring import MatrixLike, Scoring


@dataclass(frozen=True, kw_only=True)
class Fast(PlannedMethod):
    """A gap of k residues costs gap_open + (k - 1) * gap_extend. None is the type's default."""

    matrix: "MatrixLike | None" = None
    gap_open: float | None = None
    gap_extend: float | None = None

    def scoring(self, family: Family) -> Scoring:
        """The user's matrix and gap costs, or the type's."""
        return quick_scoring(family.alphabet, self.matrix, self.gap_open, self.gap_extend)

    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Makes one cluster, with the given tree or else that of single linkage."""
        scoring = self.scoring(family)
        forest, edges, _ = spanning_tree(family, runtime, self.seed, verified=True)
        clusters = Forest.of_tree(tree) if tree else forest
        return Plan(clusters=clusters, scoring=scoring, neighbours=pairs_of(edges))

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the tree and the merges."""
        return quick_memory(family, threads)
