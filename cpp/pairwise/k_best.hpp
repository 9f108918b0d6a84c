// The k best global alignments of a profile with a sequence. A lone sequence is a profile too.
//
// An alignment is a path of steps: kBoth matches a column with a residue, kOnlyX deletes a column,
// and kOnlyY inserts a residue. A step's score depends on the step before it, which is kBoth for
// the first. Memory is 24 bytes a cell. Time is one pass over the cells, and then k tracebacks.
#pragma once

#include <vector>

#include "support/types.hpp"

namespace colinea {

// What leads into one junction. Each array is indexed by the previous step.
struct StepScores {
  double match_scale[3], match[3];  // match_scale * the column's score for the residue + match
  double deletion[3];               // of the column before the junction
  double insertion[3];              // of a residue at the junction
};

struct StepProfile {
  const double* scores;     // length * letters
  const StepScores* steps;  // length + 1; of the first, only `insertion` is used
  size_t length, letters;
};

struct RankedPath {
  double score;
  Path path;
};

// Distinct paths, best first; fewer than `count` only if there are no more. With `free_ends`, gaps
// at either end of the profile or the sequence score 0.
std::vector<RankedPath> k_best_paths(const StepProfile& profile, const Sequence& sequence,
                                     bool free_ends, size_t count, Worker& worker);

}  // namespace colinea
