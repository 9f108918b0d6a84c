"""Posteriors for the hard merges, as many as time allows, and quick merges for the others."""

from dataclasses import dataclass

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.settings import Positive, Share
from colinea.data.tree import Tree
from colinea.engine.clusters import (
    affordable_clusters,
    divide_family,
    divide_tree,
    too_long_to_compare,
)
from colinea.engine.memory import clustered_memory
from colinea.engine.model_choice import choose_evidence
from colinea.engine.neighbours import SpanningTree, spanning_tree
from colinea.engine.parameters import Clusters
from colinea.engine.plan import Plan
from colinea.methods.planned import Effort, PlannedMethod

# These act only on the merges between clusters.
_POSTERIOR_SETTINGS = ("unalign", "model", "rounds", "refinements")


@dataclass(frozen=True, kw_only=True)
class Auto(PlannedMethod):
    effort: Effort = 1  # scales the time spent on hard merges
    easy: Share | None = None  # the divergence below which a merge is quick
    described: Positive = 32  # the most sequences that stand for one cluster

    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Divides the family into as many clusters as the effort pays for."""
        return self.plan_on(tree or spanning_tree(family, runtime, self.seed), family, runtime)

    def plan_on(self, guide: Tree | SpanningTree, family: Family, runtime: Runtime) -> Plan:
        """The plan that cuts this guide into clusters."""
        most = affordable_clusters(family, self.effort)
        clusters, top = divide(guide, family, most, self.easy, self._usual_easy(family), runtime)
        if len(clusters) == 1 and len(family.codes) <= Clusters.always_accurate:
            clusters = Forest.of_leaves(len(family))
        self._require_honoured(family, clusters)
        evidence = None
        if len(clusters) > 1:
            evidence = choose_evidence(family, runtime, self.model, self.gap_scales)
        merges = self.merges(family, len(clusters))
        return Plan(clusters, evidence, merges, top, self.described, gap_scales=self.gap_scales)

    def _given(self) -> list[str]:
        return [name for name in _POSTERIOR_SETTINGS if getattr(self, name)]

    def _usual_easy(self, family: Family) -> float:
        # Asking for a setting of the hard merges makes as many of them hard as can be.
        if self._given() or family.alphabet is not PROTEIN:
            return 0
        return float(np.interp(len(family), Clusters.easy_counts, Clusters.easy_divergences))

    def _require_honoured(self, family: Family, clusters: Forest) -> None:
        has_long_pair = np.count_nonzero(too_long_to_compare(family)) > 1
        if self._given() and (len(clusters) == 1 or (self.unalign and has_long_pair)):
            cause = "too long for auto to use it" if has_long_pair else "all in one cluster"
            raise OptionError(
                f"{self._given()[0]} would have no effect on sequences that are {cause}; "
                "leave it out, or use --method accurate"
            )

    def memory_needed(self, family: Family, threads: int) -> float:
        return clustered_memory(family, threads, self.is_one_pass(family), self.effort)


def divide(
    guide: Tree | SpanningTree,
    family: Family,
    most: int,
    easy: float | None,
    usual_easy: float,
    runtime: Runtime,
) -> tuple[Forest, Tree | None]:
    """Cuts a guide into at most `most` clusters. A user's tree also gives the tree above them."""
    if isinstance(guide, SpanningTree):
        easy = usual_easy if easy is None else easy
        return divide_family(family, guide, most, easy, runtime), None
    if easy:
        raise OptionError("easy would have no effect, since the given tree decides the clusters")
    return divide_tree(family, guide, most)
