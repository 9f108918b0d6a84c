"""Judging an alignment by the superpositions that it implies, as STAMP and OXBench do."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles, Mask
from colinea.data.errors import InputError
from colinea.data.tracks import coordinates_of
from colinea.evaluation.matching import identifier
from colinea.io.sources import Source, load_alignment
from colinea.pipeline.backbones import Structures, load_backbones, require_two_structures

_SPREAD = 3.8  # Rossmann and Argos's E, in angstroms
_MEAN_BY_CHANCE, _DEVIATION_BY_CHANCE = 0.02, 0.10  # of their probability
_CONSERVED_ABOVE, _SHORTEST_REGION = 6, 3
_FEWEST_TO_FIT = 3
_RADIUS, _LIMITS = 15, (0.5, 1, 2, 4)  # of LDDT, in angstroms


class PairFit(NamedTuple):
    """How well two structures superpose under the alignment."""

    first: str
    second: str
    rmsd: float | None  # None if fewer than three positions are shared
    pfit: float
    sc: float


@dataclass(frozen=True)
class StructureScores:
    """Means over the pairs of rows that have structures. docs/scoring.md defines them."""

    rmsd: float  # in angstroms
    pfit: float  # from 0 to 1
    sc: float  # at most 9.8
    lddt: float  # from 0 to 1
    regions: list[tuple[int, int]]  # the first and last column of each, counted from 1
    without_structure: list[str]
    pairs: list[PairFit] = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """The scores and each pair's fit, in types that JSON takes."""
        return vars(self) | {"pairs": [pair._asdict() for pair in self.pairs]}


def _in_columns(alignment: Alignment, row: int, backbone: Doubles) -> Doubles:
    """By column: the C-alpha's place, and the steps to the ones before and after it."""
    steps = np.diff(backbone, axis=0, prepend=np.nan, append=np.nan)
    placed = np.full((alignment.width, 3, 3), np.nan)
    placed[alignment.layout[row]] = np.stack([backbone, steps[:-1], steps[1:]], axis=1)
    return placed


def _squared_deviations(fixed: Doubles, moving: Doubles, shared: Mask) -> Doubles:
    """Superposes each of `moving` on `fixed` (Kabsch), and compares places and steps alike."""
    centred = []
    for each in (np.broadcast_to(fixed, moving.shape).copy(), moving.copy()):
        places = np.where(shared[..., None], each[:, :, 0], 0)
        each[:, :, 0] -= (places.sum(axis=1) / np.maximum(1, shared.sum(axis=1))[:, None])[:, None]
        centred.append(each)
    targets, sources = (np.where(shared[..., None], each[:, :, 0], 0) for each in centred)
    left, _, right = np.linalg.svd(sources.transpose(0, 2, 1) @ targets)
    left[:, :, -1] *= np.sign(np.linalg.det(left @ right))[:, None]  # a rotation, not a mirror
    turned = (centred[1].reshape(len(moving), -1, 3) @ (left @ right)).reshape(moving.shape)
    squares: Doubles = np.nan_to_num(((turned - centred[0]) ** 2).sum(axis=-1))
    return squares


def _fit(fixed: Doubles, moving: Doubles) -> tuple[Doubles, Doubles]:
    """For each of `moving`: its RMSD, Pfit and Sc; and P' by column, which is 0 at a gap."""
    in_fixed, in_moving = ~np.isnan(fixed[:, 0, 0]), ~np.isnan(moving[:, :, 0, 0])
    shared, either = in_fixed & in_moving, in_fixed | in_moving
    shared &= shared.sum(axis=1, keepdims=True) >= _FEWEST_TO_FIT
    counts = shared.sum(axis=1)
    squares = _squared_deviations(fixed, moving, shared)
    probabilities = np.exp(-squares.sum(axis=-1) / (2 * _SPREAD**2))
    confidence = shared * (probabilities - _MEAN_BY_CHANCE) / _DEVIATION_BY_CHANCE
    # The path runs from the first shared position to the last.
    passed = np.cumsum(shared, axis=1)
    on_path = (passed > 0) & (passed - shared < counts[:, None])
    sc = confidence.sum(axis=1) / np.maximum(1, (on_path & either).sum(axis=1))
    for present in (in_fixed, in_moving):
        sc *= (on_path & present).sum(axis=-1) / present.sum(axis=-1)
    rmsd = np.sqrt((squares[..., 0] * shared).sum(axis=1) / np.where(counts, counts, np.nan))
    return np.stack([rmsd, counts / either.sum(axis=1), sc], axis=1), confidence


def _lddt(places: Doubles) -> float:
    """The mean share of one row's local distances that another keeps (Mariani et al. 2013).

    `places` are by row and column. A distance to a residue that is not aligned is not kept.
    """
    from scipy.spatial import KDTree

    shares = []
    for row, own in enumerate(places):
        filled = np.flatnonzero(~np.isnan(own[:, 0]))
        first, second = filled[KDTree(own[filled]).query_pairs(_RADIUS, output_type="ndarray")].T
        distances = np.linalg.norm(own[first] - own[second], axis=1)
        for other in np.delete(places, row, axis=0) if len(first) else ():
            errors = abs(np.linalg.norm(other[first] - other[second], axis=1) - distances)
            shares.append(np.mean([errors < limit for limit in _LIMITS]))
    return float(np.mean(shares)) if shares else 0


def _regions(is_conserved: Mask, is_used: Mask) -> list[tuple[int, int]]:
    """A column in which no structure has a residue does not end a run."""
    used = np.flatnonzero(is_used)
    runs = np.flatnonzero(np.diff(is_conserved[used], prepend=False, append=False)).reshape(-1, 2)
    return [
        (int(used[start]) + 1, int(used[end - 1]) + 1)
        for start, end in runs.tolist()
        if end - start >= _SHORTEST_REGION
    ]


def score_structures(alignment: Source, structures: Structures) -> StructureScores:
    """RMSD, Pfit, Sc, LDDT and the conserved regions of an alignment, with no reference.

    `structures` are PDB or mmCIF files, or folders of them, each named after its row; or a mapping
    from a row's identifier to its file. Rows without one are left out.
    """
    alignment = load_alignment(alignment)
    backbones = {
        row: coordinates_of(track)
        for row, track in load_backbones(alignment.records, structures).items()
    }
    require_two_structures(len(backbones), alignment.records.source)
    names = [identifier(alignment.names[row]) for row in backbones]
    placed = np.array([_in_columns(alignment, *each) for each in backbones.items()])
    pairs, total = [], np.zeros(alignment.width)
    for index, name in enumerate(names[:-1]):
        measures, confidence = _fit(placed[index], placed[index + 1 :])
        total += confidence.sum(axis=0)
        for other, (rmsd, pfit, sc) in zip(names[index + 1 :], measures.tolist(), strict=True):
            pairs.append(PairFit(name, other, rmsd if pfit else None, pfit, sc))
    if not (fitted := [pair.rmsd for pair in pairs if pair.rmsd is not None]):
        raise InputError(f"{alignment.records.source}: no two structures share three columns")
    is_present = ~np.isnan(placed[:, :, 0, 0])
    is_conserved = is_present.all(axis=0) & (total / len(pairs) > _CONSERVED_ABOVE)
    return StructureScores(
        float(np.mean(fitted)),
        float(np.mean([pair.pfit for pair in pairs])),
        float(np.mean([pair.sc for pair in pairs])),
        _lddt(placed[:, :, 0]),
        _regions(is_conserved, is_present.any(axis=0)),
        [name for row, name in enumerate(alignment.names) if row not in backbones],
        pairs,
    )


def conserved_columns(alignment: Alignment, structures: Structures) -> Mask:
    """Marks the alignment's columns that lie in structurally conserved regions."""
    is_conserved = np.zeros(alignment.width, np.bool_)
    for first, last in score_structures(alignment, structures).regions:
        is_conserved[first - 1 : last] = True
    return is_conserved
