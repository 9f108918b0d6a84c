// Sequences that are nearly exact pieces of others, or that overlap them end to end.
#pragma once

#include <vector>

#include "support/parallel.hpp"
#include "support/types.hpp"

namespace colinea {

// engine/parameters.py explains each.
struct OverlapParameters {
  size_t kmer_size, shortest_overlap, seeds, tries, least_skipped, longest_gene;
  double least_overhang, most_errors;
};

// All of `piece` that `host` reaches is nearly identical with it. The piece's residues start and
// end at these places in the host, which may lie beyond either of its ends.
// With -1 errors, the piece only shares most of its k-mers with a longer host, as an isoform would.
struct Overlap {
  int64_t piece, host, start, end, errors;
};

// Indexes a few k-mers at each end of every sequence, and scans all sequences for them, so the time
// is linear. A host is longer than its piece by a share of its length, or the piece overhangs it by
// as much. Sequences should be longest first. Codes from `letters` up are unknown.
std::vector<Overlap> find_overlaps(const Runtime& runtime, const std::vector<Sequence>& sequences,
                                   size_t letters, const OverlapParameters& parameters);

}  // namespace colinea
