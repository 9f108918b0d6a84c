"""What `accurate`, `auto` and `deep` share: they make a plan, and the engine runs it."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar

from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.settings import Count, Range
from colinea.data.tree import Tree
from colinea.engine.plan import Plan, run_plan
from colinea.engine.posterior_merges import PosteriorMerges, usual_rounds
from colinea.methods.base import Method, Result
from colinea.models.automaton import GapScales

Effort = Annotated[float, Range(0, 1_000_000)]
_Scale = Annotated[float, Range(0.1, 10)]


@dataclass(frozen=True, kw_only=True)
class PlannedMethod(Method):
    ignores_order: ClassVar[bool] = True

    model: str = ""  # a file from `colinea train`; by default the one shipped for the type
    # Leave apart what is not homologous with at least this probability.
    unalign: Annotated[float, Range(0, 0.999)] = 0
    rounds: Count = 0  # of consistency, or 0 to choose; each after the first takes cubic time
    refinements: Count = 0
    gap_open_scale: _Scale = 1  # multiplies the cost of opening a gap
    gap_extend_scale: _Scale = 1

    @property
    def gap_scales(self) -> GapScales:
        """Both factors on the costs of gaps."""
        return GapScales(self.gap_open_scale, self.gap_extend_scale)

    @abstractmethod
    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Decides what to do with the family. A setting that cannot be honoured is refused."""

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Makes the plan and runs it."""
        plan = self.plan(family, runtime, tree)
        layout, merged = run_plan(plan, family, runtime)
        evidence = plan.judging_evidence(family)
        return Result(layout, tree or merged, evidence, details={"plan": plan.summary()})

    def merges(self, family: Family, count: int) -> PosteriorMerges:
        """The settings for merging `count` sequences or clusters by their posteriors."""
        rounds = self.rounds or usual_rounds(family, count)
        return PosteriorMerges(rounds, self.refinements, self.unalign, self.seed)

    def is_one_pass(self, family: Family) -> bool:
        """Whether the posteriors are used once, which takes the least memory."""
        return self.merges(family, len(family)).rounds == 1 and not self.refinements
