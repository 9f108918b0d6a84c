"""What `auto`, `accurate`, `fast` and `deep` share: they make a plan, and the engine runs it."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.settings import Count, Range
from colinea.data.tree import Tree
from colinea.engine.pieces import find_pieces
from colinea.engine.plan import Plan, run_plan
from colinea.engine.posterior_merges import PosteriorMerges, usual_rounds
from colinea.engine.quick_merges import scaled_scoring
from colinea.methods.base import Method, Result
from colinea.models.automaton import GapScales
from colinea.models.scoring import Scoring

Effort = Annotated[float, Range(0, 1_000_000)]
_Scale = Annotated[float, Range(0.1, 10)]


@dataclass(frozen=True, kw_only=True)
class PlannedMethod(Method):
    """A method that plans, and leaves the work to the engine."""

    ignores_order: ClassVar[bool] = True

    @abstractmethod
    def scoring(self, family: Family) -> Scoring:
        """The matrix and gap costs of quick merges."""

    @abstractmethod
    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Decides what to do with whole sequences. A setting that it cannot honour is refused."""

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Sets the pieces aside, plans for the rest, and runs the plan."""
        if (pieces := find_pieces(family, runtime)) is None:
            plan = self.plan(family, runtime, tree)
        elif len(scaffolds := pieces.scaffolds.family) == 1:
            plan = Plan(clusters=Forest.of_leaves(1), scoring=self.scoring(family))
        else:
            plan = self.plan(scaffolds, runtime, tree and pieces.scaffolds.reduce_tree(tree))
        plan = replace(plan, pieces=pieces)
        layout, merged = run_plan(plan, family, runtime)
        models = plan.judging_models(family)
        return Result(layout, tree or merged, models, details={"plan": plan.summary()})


@dataclass(frozen=True, kw_only=True)
class PosteriorMethod(PlannedMethod):
    """The settings of merges by posteriors."""

    reads_structures: ClassVar[bool] = True

    model: str = ""  # a file from `colinea train`; by default those shipped for the type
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

    def scoring(self, family: Family) -> Scoring:
        """The default's, with its gap costs scaled."""
        return scaled_scoring(family.alphabet, self.gap_scales)

    def merges(self, family: Family, count: int) -> PosteriorMerges:
        """The settings for merging `count` sequences or clusters by their posteriors."""
        rounds = self.rounds or usual_rounds(family, count)
        return PosteriorMerges(rounds, self.refinements, self.unalign, self.seed)
