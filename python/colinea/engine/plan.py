"""What will be done to a family, as a plain value, and doing it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Columns, Indices
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.limits import require_memory
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.comparisons import Comparer
from colinea.engine.memory import between_clusters_memory
from colinea.engine.model_choice import PairModels
from colinea.engine.pair_choice import choose_pairs, divergence_table
from colinea.engine.parameters import Confidence, Consistency
from colinea.engine.pieces import Pieces, place_pieces
from colinea.engine.polishing import gather_shared_gaps, polish
from colinea.engine.posterior_merges import PosteriorMerges, merge_by_posteriors
from colinea.engine.priors import contact_priors, tie_priors
from colinea.engine.quick_merges import letter_scoring, merge_quickly
from colinea.engine.scouts import scouts_pay
from colinea.models.scoring import Scoring


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    """Each cluster is aligned on its own, and then the clusters are merged by their posteriors.

    With a cluster for each sequence there are only posteriors, and with one cluster none.
    """

    clusters: Forest
    scoring: Scoring  # of quick merges
    models: PairModels | None = None  # score the merges between clusters, if there are several
    merges: PosteriorMerges = PosteriorMerges()
    top: Tree | None = None  # over the clusters, if the user gave a tree
    representatives: int = 1  # the most sequences that stand for one cluster
    neighbours: Indices | None = None  # the spanning tree's pairs, by which rows are checked
    within: "Plan | None" = None  # aligns the clusters, in place of quick merges
    pieces: Pieces | None = None  # with these, all else is about their scaffolds

    def judging_models(self, family: Family) -> PairModels | None:
        """The models that aligned most of the family, and so judge its confidence."""
        if self.within and len(family.codes) > Confidence.most_embedded:
            return self.within.models
        return self.models

    def summary(self) -> dict[str, Any]:
        """The plan as `--details` shows it. It counts distinct sequences."""
        sizes = np.bincount(self.clusters.labels).tolist()
        shown: dict[str, Any] = {"cluster_sizes": sorted(sizes, reverse=True)}
        if self.pieces:
            shown["pieces"] = int(np.count_nonzero(self.pieces.slack >= 0))
        if len(self.clusters.joins):
            shown["within_clusters"] = self.within.summary() if self.within else "quick merges"
        if self.models:
            shown["between_clusters"] = {"models": self.models.names, **self.merges._asdict()}
        return shown


def run_plan(plan: Plan, family: Family, runtime: Runtime) -> tuple[Layout, Tree]:
    """Aligns the family. Also returns the order of the merges."""
    if plan.pieces is None:
        layout, tree = _align_whole(plan, family, runtime)
    else:
        scaffolds = plan.pieces.scaffolds
        layout, tree = _align_whole(plan, scaffolds.family, runtime)
        scoring = letter_scoring(family.alphabet, plan.scoring)
        layout = place_pieces(plan.pieces, family, layout, scoring, runtime)
        tree = scaffolds.restore_tree(tree)
    if plan.models is None and family.alphabet is NUCLEOTIDE and len(family) > 1:
        from colinea.engine.whole_codons import FrameKeeper

        layout = FrameKeeper(family, layout, runtime.without_progress()).mend_own()
    layout = gather_shared_gaps(family, layout, runtime)
    return layout.without_empty_columns(), tree


def _align_whole(plan: Plan, family: Family, runtime: Runtime) -> tuple[Layout, Tree]:
    clusters = plan.clusters
    if plan.models and len(clusters) == len(family):
        return _merge_clusters(plan, family, runtime)
    layout, tree = _align_by_clusters(plan, family, runtime)
    if plan.neighbours is not None:
        is_within = np.equal(*clusters.labels[plan.neighbours].T)
        layout = polish(family, layout, plan.neighbours[is_within], plan.scoring, runtime)
    return layout, tree


def _align_by_clusters(plan: Plan, family: Family, runtime: Runtime) -> tuple[Layout, Tree]:
    columns = _align_clusters(plan, family, runtime)
    if plan.models is None:
        return Layout.of_columns(columns, family.starts), plan.clusters.tree()
    from colinea.engine.cluster_profiles import profile_clusters

    profiles = profile_clusters(family, plan.clusters, columns, plan.representatives)
    automaton_of = partial(profiles.automaton, runtime=runtime)
    layout, top = _merge_clusters(plan, profiles.consensus, runtime, automaton_of)
    return profiles.spread(layout), plan.clusters.tree(top)


def _merge_clusters(
    plan: Plan, consensus: Family, runtime: Runtime, automaton_of: Any = None
) -> tuple[Layout, Tree]:
    assert plan.models
    # Only now are the clusters' widths known, which may be far more than their rows' lengths.
    work = f"merging {len(consensus):,} clusters of up to {consensus.lengths.max():,} columns"
    is_one_pass = plan.merges.is_one_pass and not plan.models.structure
    needed = between_clusters_memory(consensus, 1, is_one_pass)
    require_memory(needed, work, "--method fast needs less")
    divergences = divergence_table(consensus, runtime)
    pairs = choose_pairs(consensus, divergences, plan.merges.partners)
    comparer = Comparer(consensus, pairs, plan.models, runtime, divergences[*pairs.T], automaton_of)
    priors = tie_priors(consensus, pairs, runtime)
    with_scouts = plan.merges.scouts and scouts_pay(consensus)
    comparisons = comparer.compare(Consistency.threshold, priors, with_scouts)
    if structure := plan.models.structure:
        for _ in range(structure.rounds):
            # A user's tree orders only the last merges, so that a run's own tree repeats the run.
            merged = merge_by_posteriors(consensus, comparisons, plan.merges, runtime)
            posteriors = merged.posteriors if structure.follows_posteriors else None
            priors = contact_priors(consensus, pairs, structure, merged.layout, runtime, posteriors)
            comparisons = comparer.compare(Consistency.threshold, priors)
    merged = merge_by_posteriors(consensus, comparisons, plan.merges, runtime, plan.top)
    return merged.layout, merged.tree


def _align_clusters(plan: Plan, family: Family, runtime: Runtime) -> Columns:
    """Each residue's column, counting only those that its own cluster fills."""
    if plan.within is None:
        scoring = letter_scoring(family.alphabet, plan.scoring)
        return merge_quickly(family, plan.clusters, scoring, runtime)
    whole, _ = run_plan(plan.within, family, runtime)
    within = Layout(np.empty_like(whole.columns), whole.starts, whole.width)
    for members in plan.clusters.members:
        own = whole.take(members).without_empty_columns()
        for row, member in enumerate(members.tolist()):
            within[member][:] = own[row]
    return within.columns
