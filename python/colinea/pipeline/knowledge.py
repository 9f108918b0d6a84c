"""Gathering what the user knows of the records, as tracks for a method."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Floats
from colinea.data.errors import InputError, OptionError
from colinea.data.records import Records
from colinea.data.tracks import BACKBONE, PARTNERS, TIES, Tracks, count_known
from colinea.methods.base import Method
from colinea.pipeline.options import Options


def structure_tracks(
    records: Records, alphabet: Alphabet, method: Method, options: Options
) -> Tracks:
    """The backbones of the structures that were named, or that the records were read from."""
    if options.structures is None:
        is_used = method.reads_structures and BACKBONE in records.tracks and alphabet is PROTEIN
        return {BACKBONE: records.tracks[BACKBONE]} if is_used else {}
    if not method.reads_structures:
        raise OptionError("--structures needs the method auto, accurate or deep")
    if alphabet is not PROTEIN:
        raise InputError(f"{records.source}: --structures needs proteins, or --codon")
    from colinea.pipeline.backbones import load_backbones, require_two_structures

    track: Floats = np.zeros((records.starts[-1], 4), np.float32)
    track[:] = records.tracks.get(BACKBONE, 0)
    for row, backbone in load_backbones(records, options.structures).items():
        track[records.starts[row] : records.starts[row + 1]] = backbone
    require_two_structures(int((count_known(track, records.starts) > 0).sum()), records.source)
    return {BACKBONE: track}


def shared_with_copies(tracks: Tracks, records: Records, alphabet: Alphabet) -> Tracks:
    """Gives a record of which nothing is known what is known of an identical one."""
    known = [name for name in (TIES, BACKBONE, PARTNERS) if name in tracks]
    copies: defaultdict[bytes, list[int]] = defaultdict(list)
    for row, residues in enumerate(records.residues if known else ()):
        copies[alphabet.encode(residues)].append(row)
    shared: dict[str, NDArray[Any]] = {name: tracks[name].copy() for name in known}
    for track in shared.values():
        parts = np.split(track, records.starts[1:-1])
        for rows in filter(lambda rows: len(rows) > 1, copies.values()):
            # The choice goes by content, so that the input's order changes nothing.
            best = max((parts[k] for k in rows), key=lambda p: (np.count_nonzero(p), p.tobytes()))
            for row in rows:
                if not parts[row].any():
                    parts[row][:] = best
    return {**tracks, **shared}
