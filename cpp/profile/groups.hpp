// Summaries of a group: some of a family's sequences, aligned with each other.
#pragma once

#include <vector>

#include "posterior/posteriors.hpp"

namespace colinea {

struct Member {
  size_t number;  // in the family
  Sequence sequence;
  const int32_t* columns;  // one per residue, rising
  float weight;
};

struct Group {
  std::vector<Member> members;
  size_t width;
};

// For each column, the weighted sum of the table's rows for its residues. `table` is
// letters * depth, and `sums` is width * depth.
void column_sums(const Group& group, const float* table, size_t letters, size_t depth, float* sums);

// Clustal W's factors for opening and extending a gap (Thompson et al. 1994), at each of the
// width + 1 junctions. A junction takes those of the column before it; the two ends have 0.
// `residue_factors` and `is_hydrophilic` have a value per letter.
void gap_factors(const Group& group, const float* residue_factors, const bool* is_hydrophilic,
                 float* open, float* extend);

// For each two columns, the sum of weight * weight * posterior over their residues. Only the pairs
// that cross between the groups are read.
Cells summed_posteriors(const Runtime& runtime, const Posteriors& posteriors, const Group& first,
                        const Group& second);

// For each residue, its summed posteriors with the others in its column, each with its odds
// multiplied by `odds_factor`. Sequence k's columns start at columns[posteriors.starts[k]].
std::vector<double> aligned_posteriors(const Runtime& runtime, const Posteriors& posteriors,
                                       const int32_t* columns, float odds_factor);

}  // namespace colinea
