"""Evidence from a protein language model, under a small trained head."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from colinea.data.arrays import Floats, Indices
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Source, Terms
from colinea.evidence.context import Context
from colinea.models.context import ContextModel

if TYPE_CHECKING:
    from colinea.models.language import LanguageModel


@dataclass(frozen=True, eq=False)
class Language:
    """A source of evidence. The head is a context model with the embeddings as a further input."""

    head: ContextModel
    name: str  # the language model's folder, or its name on the Hugging Face hub

    def load(self) -> "LanguageModel":
        """Loads the language model, or finds it already loaded. The first use may download it."""
        from colinea.models.language import language_model

        loaded = language_model(self.name, tuple(map(int, self.head.arrays["embedded_layers"])))
        if loaded.width != len(self.head.arrays["projection"]):
            raise InputError(f"{self.name}: is not the model that the head was trained on")
        return loaded

    def embed(self, family: Family, runtime: Runtime) -> Floats:
        """Embeds each residue from its whole sequence."""
        projected = self.load().project(family, self.head.arrays["projection"], runtime)
        return Context(self.head).embed(family, runtime, projected)

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """Scales embeddings into bits, as the head does."""
        return Context(self.head).terms(embeddings, starts, sharpness)


def source_of(model: ContextModel) -> Source:
    """The source that runs a model, whether or not it is a head."""
    return Language(model, model.language_model) if model.language_model else Context(model)
