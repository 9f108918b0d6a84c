"""Sources add up, and what is known of residues follows them through the pipeline."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.engine.model_choice import PairModels
from colinea.engine.plan import Plan
from colinea.evidence.base import Evidence, Terms
from colinea.evidence.context import shipped_context
from colinea.methods.planned import PosteriorMethod
from colinea.models.context import shipped_model
from simulate import BASES, family, random_sequence, reverse_complement


class Marks:
    """A source by which two residues with the track "mark" gain 16 bits."""

    name = "marks"

    def embed(self, family, runtime):
        return family.tracks["mark"][:, None].astype(np.float32)

    def terms(self, embeddings, starts, sharpness):
        vectors = np.pad(4 * embeddings, ((0, 0), (0, 1)))
        return Terms(vectors, vectors, np.zeros((len(vectors), 4), np.float32), np.zeros(2))


@dataclass(frozen=True, kw_only=True)
class Marked(PosteriorMethod):
    """Takes lower case as the mark."""

    seen: ClassVar[list] = []

    def tracks_for(self, records):
        return {"mark": np.frombuffer(b"".join(records.residues), np.uint8) >= ord("a")}

    def align(self, family, runtime, tree=None):
        self.seen.append(family)
        return super().align(family, runtime, tree)

    def plan(self, family, runtime, tree):
        context = shipped_context("protein" if family.alphabet is PROTEIN else "nucleotide")
        models = PairModels.of(Evidence((context, Marks())))
        return Plan(
            clusters=Forest.of_leaves(len(family)), scoring=self.scoring(family), models=models
        )

    def memory_needed(self, family, threads):
        return 0


def test_the_scores_of_sources_add():
    plain = Family.of_text(PROTEIN, family(2, 20))
    marks = np.arange(len(plain.codes)) % 3 == 0
    sequences = Family(PROTEIN, plain.codes, plain.starts, {"mark": marks})

    def bits(*sources):
        x, y = Evidence(sources).automaton(sequences).odds
        return x.astype(float) @ y.T / 2**23

    context = shipped_context("protein")
    gained = bits(context, Marks()) - bits(context)
    np.testing.assert_allclose(gained, 16 * np.outer(marks, marks))


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
def test_tracks_follow_duplicates_sorting_and_flipping():
    text = random_sequence(90, letters=BASES)
    short = text[:10].lower() + text[10:60]
    flipped = reverse_complement(text[:80])[:-5] + reverse_complement(text[:5]).lower()
    found = colinea.align([short, text, short, text[:60], flipped], Marked(), adjust_direction=True)
    seen = Marked.seen[-1]
    marks = [
        np.flatnonzero(each).tolist() for each in np.split(seen.tracks["mark"], seen.starts[1:-1])
    ]
    assert found.flipped == (4,)
    assert seen.lengths.tolist() == [90, 80, 60, 60]
    assert marks == [[], list(range(5)), [], list(range(10))]


def test_confidence_is_judged_by_the_evidence_that_aligned():
    first, second = random_sequence(12, 1).lower(), random_sequence(12, 2).lower()
    found = colinea.align([first, second], Marked())
    assert np.nanmean(found.confidence) > 0.99
    assert np.nanmean(colinea.with_confidence(found.rows).confidence) < 0.95


def test_a_users_model_judges_its_own_alignment(tmp_path):
    shipped_model("protein").tempered(0.3, 0).save(path := tmp_path / "blunt.npy")
    found = colinea.align(family(4, change=0.5), model=str(path))
    usual = colinea.with_confidence(found.rows)
    assert np.nanmean(found.confidence) < np.nanmean(usual.confidence) - 0.1


def test_only_deep_takes_a_head_that_would_need_a_download(tmp_path):
    shipped_model("deep").save(path := tmp_path / "head.npy")
    with pytest.raises(colinea.InputError, match="use --method deep"):
        colinea.align(family(3, change=0.6), model=str(path))
