"""What may be known of each residue beside its letter. Each is an array with a row for each."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Doubles, Floats, Indices, Mask
from colinea.data.stretches import count_in_stretches

Tracks: TypeAlias = Mapping[str, NDArray[Any]]

# In each of these, a row of zeros says that nothing is known.
TIES = "ties"  # residues with the same number must share a column; numbers rise along a sequence
BACKBONE = "backbone"  # the C-alpha's x, y and z in angstroms, and how far they are trusted, to 1
PARTNERS = "partners"  # a given base pair: how many residues further on the partner is
PAIRING = "pairing"  # the likeliest partners, each as such an offset and a probability
EVIDENCE = frozenset({TIES, BACKBONE, PAIRING})  # those that change how pairs are scored

LONGEST_STEP = 4.3  # angstroms between the C-alphas of two bonded residues


def is_known(track: NDArray[Any]) -> Mask:
    """Which residues the track says something of."""
    return np.asarray(track.any(axis=tuple(range(1, track.ndim))))


def count_known(track: NDArray[Any], starts: Indices) -> Indices:
    """For each sequence, how many of its residues the track says something of."""
    return count_in_stretches(is_known(track), starts)


def coordinates_of(backbone: Floats) -> Doubles:
    """Each C-alpha's x, y and z, or NaN where the backbone track has none."""
    return np.where(backbone[:, 3:] > 0, backbone[:, :3], np.nan).astype(np.float64)


def join_tracks(parts: Sequence[Tracks], lengths: Sequence[int]) -> Tracks:
    """Lays several families' tracks end to end. One that lacks a track knows nothing there."""
    samples = {name: track for tracks in parts for name, track in tracks.items()}
    return {
        name: np.concatenate(
            [
                tracks.get(name, np.zeros((length, *sample.shape[1:]), sample.dtype))
                for tracks, length in zip(parts, lengths, strict=True)
            ]
        )
        for name, sample in samples.items()
    }
