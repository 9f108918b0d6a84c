"""What will be done to a family, as a plain value, and doing it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from colinea.data.arrays import Columns
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.cluster_profiles import profile_clusters
from colinea.engine.parameters import Confidence
from colinea.engine.posterior_merges import PosteriorMerges, merge_by_posteriors
from colinea.engine.quick_merges import letter_scoring, merge_quickly, scaled_scoring
from colinea.evidence.base import Evidence
from colinea.models.automaton import GapScales


@dataclass(frozen=True, eq=False)
class Plan:
    """Each cluster is aligned on its own, and then the clusters are merged by their posteriors.

    With a cluster for each sequence there are only posteriors, and with one cluster none.
    """

    clusters: Forest
    evidence: Evidence | None  # scores the merges between clusters; None if there is one cluster
    merges: PosteriorMerges
    top: Tree | None = None  # over the clusters, if the user gave a tree
    representatives: int = 1  # the most sequences that stand for one cluster
    within: "Plan | None" = None  # aligns the clusters, in place of quick merges
    gap_scales: GapScales = GapScales()  # for the quick merges

    def judging_evidence(self, family: Family) -> Evidence | None:
        """The evidence that aligned most of the family, and so judges its confidence."""
        if self.within and len(family.codes) > Confidence.most_embedded:
            return self.within.evidence
        return self.evidence

    def summary(self) -> dict[str, Any]:
        """The plan as `--details` shows it. Sizes count distinct sequences."""
        sizes = np.bincount(self.clusters.labels).tolist()
        shown: dict[str, Any] = {"cluster_sizes": sorted(sizes, reverse=True)}
        if len(self.clusters.joins):
            shown["within_clusters"] = self.within.summary() if self.within else "quick merges"
        if self.evidence:
            shown["between_clusters"] = {"evidence": self.evidence.names, **self.merges._asdict()}
        return shown


def run_plan(plan: Plan, family: Family, runtime: Runtime) -> tuple[Layout, Tree]:
    """Aligns the family. Also returns the order of the merges."""
    clusters, evidence = plan.clusters, plan.evidence
    if evidence is None:
        columns = _align_clusters(plan, family, runtime)
        return Layout.of_columns(columns, family.starts), clusters.tree()
    if len(clusters) == len(family):
        automaton = evidence.automaton(family, runtime)
        return merge_by_posteriors(family, automaton, plan.merges, runtime, plan.top)
    columns = _align_clusters(plan, family, runtime)
    profiles = profile_clusters(family, clusters, columns, evidence, plan.representatives, runtime)
    layout, top = merge_by_posteriors(
        profiles.consensus, profiles.automaton, plan.merges, runtime, plan.top
    )
    return profiles.spread(layout), clusters.tree(top)


def _align_clusters(plan: Plan, family: Family, runtime: Runtime) -> Columns:
    """Each residue's column, counting only those that its own cluster fills."""
    if plan.within is None:
        scoring = letter_scoring(family.alphabet, scaled_scoring(family.alphabet, plan.gap_scales))
        return merge_quickly(family, plan.clusters, scoring, runtime)
    whole, _ = run_plan(plan.within, family, runtime)
    within = Layout(np.empty_like(whole.columns), whole.starts, whole.width)
    for members in plan.clusters.members:
        own = whole.take(members).without_empty_columns()
        for row, member in enumerate(members.tolist()):
            within[member][:] = own[row]
    return within.columns
