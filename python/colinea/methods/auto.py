"""Posteriors for the hard merges, as many as time allows, and quick merges for the others."""

from dataclasses import dataclass

import numpy as np

from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.settings import Positive, Share
from colinea.data.tracks import EVIDENCE
from colinea.data.tree import Tree
from colinea.engine.clusters import affordable_clusters, divide, usual_easy
from colinea.engine.memory import clustered_memory
from colinea.engine.model_choice import choose_models
from colinea.engine.neighbours import SpanningTree, pairs_of, spanning_tree
from colinea.engine.parameters import Clusters, Partners
from colinea.engine.plan import Plan
from colinea.engine.posterior_merges import PosteriorMerges
from colinea.methods.planned import Effort, PosteriorMethod

# These act only on the merges between clusters.
_POSTERIOR_SETTINGS = ("unalign", "model", "rounds", "refinements")


@dataclass(frozen=True, kw_only=True)
class Auto(PosteriorMethod):
    """The default method."""

    effort: Effort = 1  # scales the time spent on hard merges
    easy: Share | None = None  # the divergence below which a merge is quick
    described: Positive = 32  # the most sequences that stand for one cluster

    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Divides the family into as many clusters as the effort pays for."""
        return self.plan_on(self.spanning_tree(family, runtime), family, runtime, tree)

    def spanning_tree(self, family: Family, runtime: Runtime) -> SpanningTree:
        """The tree to cut. Its doubtful edges need no check if all of them can be cut."""
        is_large = len(family) > affordable_clusters(family, self.effort)
        return spanning_tree(family, runtime, self.seed, verified=is_large)

    def plan_on(
        self, spanning: SpanningTree, family: Family, runtime: Runtime, tree: Tree | None
    ) -> Plan:
        """The plan that cuts this spanning tree into clusters."""
        most = affordable_clusters(family, self.effort)
        given = [name for name in _POSTERIOR_SETTINGS if getattr(self, name)]
        if (easy := self.easy) is None:
            # Asking for a setting of the hard merges makes as many of them hard as can be.
            easy = 0 if given else usual_easy(family, spanning, most)
        clusters, top = divide(spanning, most, easy, tree)
        is_small = len(family.codes) <= Clusters.always_accurate and len(family) <= most
        if is_small and (self.easy is None or len(clusters) == 1):
            clusters, top = Forest.of_leaves(len(family)), tree
        if given and len(clusters) == 1:
            raise OptionError(
                f"{given[0]} would have no effect, since auto has these sequences in one cluster; "
                "leave it out, or use --method accurate"
            )
        has_posteriors = len(clusters) > 1
        return Plan(
            clusters=clusters,
            scoring=self.scoring(family),
            models=choose_models(family, runtime, self.model, self.gap_scales)
            if has_posteriors
            else None,
            merges=self._with_shortcuts(self.merges(family, len(clusters)), family),
            top=top,
            representatives=self.described,
            neighbours=pairs_of(spanning.edges),
        )

    def _with_shortcuts(self, merges: PosteriorMerges, family: Family) -> PosteriorMerges:
        """Compares only some pairs, and most of those only in part."""
        if self.unalign:  # which compares the support of all pairs with a probability
            return merges
        usual = np.interp(len(family.codes) / len(family), *Partners.by_length[family.alphabet])
        # Scouts would overrule what is known of a pair itself.
        scouts = not EVIDENCE & family.tracks.keys()
        return merges._replace(partners=int(usual * max(self.effort, 1)), scouts=scouts)

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the most clusters that the effort allows."""
        most = affordable_clusters(family, self.effort)
        return clustered_memory(family, most, threads, self.merges(family, most).is_one_pass)
