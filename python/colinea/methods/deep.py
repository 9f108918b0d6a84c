"""`auto`, with its hardest merges done again under a protein language model."""

import math
from dataclasses import dataclass, fields

from colinea.data.alphabets import PROTEIN
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.settings import Positive, Share
from colinea.data.tree import Tree
from colinea.engine.clusters import affordable_clusters
from colinea.engine.neighbours import spanning_tree
from colinea.engine.parameters import DeepClusters
from colinea.engine.plan import Plan
from colinea.evidence.base import Evidence
from colinea.evidence.context import load_model
from colinea.evidence.language import Language
from colinea.methods.auto import Auto, divide
from colinea.methods.planned import Effort, PlannedMethod
from colinea.models.context import shipped_model

_BYTES_OF_LANGUAGE_MODEL, _BYTES_PER_THREAD = 700e6, 300e6


@dataclass(frozen=True, kw_only=True)
class Deep(PlannedMethod):
    effort: Effort = 1
    easy: Share | None = None  # the divergence below which `auto`'s alignment stays
    described: Positive = 2  # the most sequences of one cluster that are embedded
    language_model: str = ""  # a folder, or a name on the Hugging Face hub
    large: bool = False  # ESM-2 150M in place of 35M

    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Divides the family into a few clusters, and leaves their insides to `auto`'s plan."""
        if family.alphabet is not PROTEIN:
            raise InputError("deep aligns proteins; use --codon for coding DNA, or --method auto")
        source = self.source()
        # Even a family that needs no embedding should show at once that deep cannot run here.
        source.load()
        guide = tree or spanning_tree(family, runtime, self.seed)
        within = self._auto().plan_on(guide, family, runtime)
        most = max(int(DeepClusters.most * math.sqrt(self.effort)), 2)
        most = min(most, affordable_clusters(family, self.effort))
        usual_easy = 0 if self.unalign else DeepClusters.easy
        clusters, top = divide(guide, family, most, self.easy, usual_easy, runtime)
        if len(clusters) == 1:
            return within
        merges = self.merges(family, len(clusters))
        return Plan(
            clusters, Evidence((source,), self.gap_scales), merges, top, self.described, within
        )

    def source(self) -> Language:
        """The language model under the user's head, or under the shipped one."""
        shipped = "deep_large" if self.large else "deep"
        head = load_model(self.model, PROTEIN) if self.model else shipped_model(shipped)
        if not head.language_model:
            raise InputError(f"{self.model}: is not a head for a language model; use --method auto")
        return Language(head, self.language_model or head.language_model)

    def _auto(self) -> Auto:
        shared = {field.name for field in fields(PlannedMethod)} - {"model"}
        return Auto(effort=self.effort, **{name: getattr(self, name) for name in shared})

    def memory_needed(self, family: Family, threads: int) -> float:
        embedding = _BYTES_OF_LANGUAGE_MODEL + _BYTES_PER_THREAD * min(threads, len(family))
        return self._auto().memory_needed(family, threads) + embedding * (2 if self.large else 1)
