"""Posterior consistency over all pairs of sequences, under a trained pair model."""

from dataclasses import dataclass

from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.memory import all_pairs_memory
from colinea.engine.model_choice import choose_evidence
from colinea.engine.plan import Plan
from colinea.methods.planned import PlannedMethod


@dataclass(frozen=True, kw_only=True)
class Accurate(PlannedMethod):
    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Gives each sequence a cluster of its own."""
        evidence = choose_evidence(family, runtime, self.model, self.gap_scales)
        return Plan(Forest.of_leaves(len(family)), evidence, self.merges(family, len(family)), tree)

    def memory_needed(self, family: Family, threads: int) -> float:
        return all_pairs_memory(family, threads, self.is_one_pass(family))
