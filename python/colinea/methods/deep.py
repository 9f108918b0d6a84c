"""`auto`, with its hardest merges done again under a protein language model."""

import math
from dataclasses import dataclass, fields

from colinea.data.alphabets import PROTEIN
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.settings import Positive, Share
from colinea.data.tree import Tree
from colinea.engine.clusters import affordable_clusters, divide
from colinea.engine.model_choice import models_around, with_structure
from colinea.engine.parameters import DeepClusters
from colinea.engine.plan import Plan
from colinea.evidence.context import load_model
from colinea.evidence.language import Language
from colinea.methods.auto import Auto
from colinea.methods.planned import Effort, PosteriorMethod
from colinea.models.context import shipped_model

_BYTES_OF_LANGUAGE_MODEL, _BYTES_PER_THREAD = 700e6, 300e6


@dataclass(frozen=True, kw_only=True)
class Deep(PosteriorMethod):
    effort: Effort = 1
    easy: Share | None = None  # the divergence below which `auto`'s alignment stays
    described: Positive = 1  # the most sequences of one cluster that are embedded
    language_model: str = ""  # a folder, or a name on the Hugging Face hub
    large: bool = False  # ESM-2 150M in place of 35M

    def plan(self, family: Family, runtime: Runtime, tree: Tree | None) -> Plan:
        """Divides the family into a few clusters, and leaves their insides to `auto`'s plan."""
        if family.alphabet is not PROTEIN:
            raise InputError("deep aligns proteins; use --codon for coding DNA, or --method auto")
        source = self.source()
        # Even a family that needs no embedding should show at once that deep cannot run here.
        source.load()
        spanning = self._auto().spanning_tree(family, runtime)
        within = self._auto().plan_on(spanning, family, runtime, tree)
        most = max(int(DeepClusters.most * math.sqrt(self.effort)), 2)
        most = min(most, affordable_clusters(family, self.effort))
        if (easy := self.easy) is None:
            easy = 0 if self.unalign else DeepClusters.easy
        clusters, top = divide(spanning, most, easy, tree)
        if len(clusters) == 1:
            return within
        merges = self.merges(family, len(clusters))
        return Plan(
            clusters=clusters,
            scoring=within.scoring,
            models=with_structure(models_around(source, PROTEIN, self.gap_scales), family, runtime),
            merges=merges._replace(rounds=self.rounds or DeepClusters.rounds),
            top=top,
            representatives=self.described,
            within=within,
        )

    def source(self) -> Language:
        """The language model under the user's head, or under the shipped one."""
        shipped = "deep_large" if self.large else "deep"
        head = load_model(self.model, PROTEIN) if self.model else shipped_model(shipped)
        if not head.language_model:
            raise InputError(f"{self.model}: is not a head for a language model; use --method auto")
        return Language(head, self.language_model or head.language_model)

    def _auto(self) -> Auto:
        shared = {field.name for field in fields(PosteriorMethod)} - {"model"}
        return Auto(effort=self.effort, **{name: getattr(self, name) for name in shared})

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for `auto`, and for the language model."""
        embedding = _BYTES_OF_LANGUAGE_MODEL + _BYTES_PER_THREAD * min(threads, len(family))
        return self._auto().memory_needed(family, threads) + embedding * (2 if self.large else 1)
