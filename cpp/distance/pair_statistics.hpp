// What a pairwise alignment adds up to, for many pairs at once.
#pragma once

#include <vector>

#include "pairwise/kernels/gotoh.hpp"
#include "posterior/posteriors.hpp"

namespace colinea {

// Between two matches, each sequence's unmatched residues are one gap.
struct Tally {
  int64_t score;
  int64_t matches;     // columns with a residue of each sequence
  int64_t identities;  // those with the same residue
};

// The mode is global, or semi-global for free end gaps.
struct TallyProblem {
  Scoring scoring;
  Mode mode;
  std::vector<Sequence> sequences;
};

// Of each pair's optimal alignment. Pairs past `most_cells` are aligned in linear space.
std::vector<Tally> tally_optimal(const Runtime& runtime, const TallyProblem& problem,
                                 const std::vector<Pair>& pairs, size_t most_cells);

// Of each pair's rows in a multiple alignment, which has columns[k][i] for residue i of sequence k.
std::vector<Tally> tally_rows(const Runtime& runtime, const TallyProblem& problem,
                              const std::vector<Pair>& pairs,
                              const std::vector<const int32_t*>& columns);

// Of each pair's alignment of maximum expected accuracy.
std::vector<Tally> tally_chains(const Runtime& runtime, const TallyProblem& problem,
                                const Posteriors& posteriors);

}  // namespace colinea
