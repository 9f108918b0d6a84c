"""Evidence from a protein's backbone: each residue's local geometry, and its contacts."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from colinea.data.arrays import Doubles, Floats, Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tracks import BACKBONE, LONGEST_STEP, coordinates_of
from colinea.evidence.base import Terms
from colinea.evidence.contacts import Contacts
from colinea.evidence.structure_parameters import Geometry

_STEP = 3.8  # angstroms between two C-alphas
_MOST_BURYING = 80  # neighbours, which no real residue has within the radius of burial


@dataclass(frozen=True)
class Shape:
    """A source of evidence. It needs no superposition, so hinged domains align as rigid ones do."""

    name: ClassVar[str] = "backbone"
    rounds: ClassVar[int] = Geometry.rounds
    follows_posteriors: ClassVar[bool] = False

    def embed(self, family: Family, runtime: Runtime) -> Floats:
        """Each residue's standardised features, 0 where a break hides one, and then its trust."""
        standard = (_features(family) - Geometry.means) / Geometry.deviations
        features = np.nan_to_num(standard).clip(-Geometry.widest, Geometry.widest)
        return np.column_stack([features, family.tracks[BACKBONE][:, 3]]).astype(np.float32)

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """The log odds of two correlated normal variables, times the trust in both residues."""
        trust = embeddings[:, -1:]
        features = embeddings[:, :-1] * np.sqrt(Geometry.bits, dtype=np.float32)
        squares = -Geometry.shrinkage / 2 * np.einsum("ij,ij->i", features, features)[:, None]
        x, y = (np.hstack([features, *ends]) * trust for ends in _crossed(squares))
        return Terms(x, y, np.zeros((len(x), 4), np.float32), np.zeros(2, np.float32))

    def contacts(self, family: Family, layout: Layout) -> Contacts:
        """Each residue's nearest neighbours in space, but for those beside it in the chain."""
        residues, others, distances = _neighbours(family, Geometry.radius, Geometry.most_contacts)
        is_far = abs(residues - others) >= Geometry.least_separation
        residues, others, trust = residues[is_far], others[is_far], family.tracks[BACKBONE][:, 3]
        weights = Geometry.contact_bits**0.5 * np.minimum(trust[residues], trust[others])
        return Contacts(residues, others, weights, distances[is_far] / Geometry.tolerance)


def _crossed(biases: Floats) -> tuple[tuple[Floats, ...], ...]:
    """The ends of x's and y's vectors that add both residues' biases to their product."""
    ones = np.ones_like(biases)
    return (biases, ones), (ones, biases)


def _dot(first: Doubles, second: Doubles) -> Doubles:
    products: Doubles = (first * second).sum(axis=1)
    return products


def _neighbours(family: Family, radius: float, most: int) -> tuple[Indices, Indices, Doubles]:
    """For each residue, the nearest others of its chain within the radius, and their distances."""
    from scipy.spatial import KDTree

    places = coordinates_of(family.tracks[BACKBONE])
    known = np.flatnonzero(~np.isnan(places[:, 0]))
    # In a fourth dimension, the chains lie too far apart to touch.
    chains = np.searchsorted(family.starts, known, "right")
    points = np.column_stack([places[known], 2 * radius * chains])
    nearest = KDTree(points).query(points, most + 1, distance_upper_bound=radius)
    distances, found = map(np.asarray, nearest)
    own, rank = np.nonzero(np.isfinite(distances) & (distances > 0))
    return known[own], known[found[own, rank]], distances[own, rank]


def _features(family: Family) -> Doubles:
    """As Geometry lists them. They are NaN near an end, a break or a missing residue."""
    places = coordinates_of(family.tracks[BACKBONE])
    after = np.diff(places, axis=0, append=np.nan)
    after[family.starts[1:] - 1] = np.nan
    after[_dot(after, after) > LONGEST_STEP**2] = np.nan
    earlier, before, later = (np.roll(after, shift, axis=0) for shift in (2, 1, -1))
    across = before + after
    spans = [across, earlier + across, across + later, earlier + across + later]
    twists = [_dot(np.cross(before, after), outer) / _STEP**3 for outer in (later, earlier)]

    # The side chain points away from the two bonded neighbours.
    residues, others, distances = _neighbours(family, Geometry.burial_radius, _MOST_BURYING)
    is_above = _dot((before - after)[residues], places[others] - places[residues]) > 0
    is_touching = distances < Geometry.touching
    is_touching &= abs(residues - others) >= Geometry.far_in_sequence
    counts = [
        np.bincount(residues, is_counted, len(places)) + 0 * across[:, 0]
        for is_counted in (is_above, ~is_above, is_touching)
    ]
    return np.column_stack([*(np.sqrt(_dot(span, span)) for span in spans), *twists, *counts])
