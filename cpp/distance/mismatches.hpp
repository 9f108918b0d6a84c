// How well two rows of an alignment agree, overall and where they agree least.
#pragma once

#include <vector>

#include "support/parallel.hpp"
#include "support/types.hpp"

namespace colinea {

struct Mismatches {
  double identity;  // of the columns in which both have a known letter
  // The most that a stretch of those columns sums to, at 1 for a mismatch, less `match_credit` for
  // a match.
  double worst_stretch;
};

// Sequence k has its residues at columns[k]. Codes from `letters` up are unknown.
std::vector<Mismatches> count_mismatches(const Runtime& runtime,
                                         const std::vector<Sequence>& sequences,
                                         const std::vector<const int32_t*>& columns,
                                         const std::vector<Pair>& pairs, size_t letters,
                                         double match_credit);

}  // namespace colinea
