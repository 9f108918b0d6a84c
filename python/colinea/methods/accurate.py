"""Posterior consistency over all pairs of sequences, under a trained pair model."""

from dataclasses import dataclass

from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.memory import between_clusters_memory
from colinea.engine.model_choice import choose_models
from colinea.engine.plan import Plan
from colinea.methods.planned import PosteriorMethod


@dataclass(frozen=True, kw_only=True)
class Accurate(PosteriorMethod):
    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Gives each sequence a cluster of its own."""
        return Plan(
            clusters=Forest.of_leaves(len(family)),
            scoring=self.scoring(family),
            models=choose_models(family, runtime, self.model, self.gap_scales),
            merges=self.merges(family, len(family)),
            top=tree,
        )

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the posteriors of all pairs."""
        return between_clusters_memory(
            family, threads, self.merges(family, len(family)).is_one_pass
        )
