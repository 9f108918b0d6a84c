// Tables of a score for every pair of sequences, in row-major order.
#pragma once

#include <vector>

#include "pairwise/kernels/gotoh.hpp"
#include "support/parallel.hpp"

namespace colinea {

// Of sequences, or of anything else that has a length.
template <class List>
double total_length(const List& sequences) {
  double total = 0;
  for (const auto& sequence : sequences) total += sequence.length;
  return total;
}

// This and the next are symmetric and N x N, the diagonal included.
void all_scores(const Runtime& runtime, const Scoring& scoring, Mode mode,
                const std::vector<Sequence>& sequences, double* table);

void all_lcs_lengths(const Runtime& runtime, size_t letters, const std::vector<Sequence>& sequences,
                     double* table);

// The local score of each pair of numbers among the sequences.
std::vector<int64_t> local_scores(const Runtime& runtime, const Scoring& scoring,
                                  const std::vector<Sequence>& sequences,
                                  const std::vector<Pair>& pairs);

// Every x against every y: scores[index of x * ys.size() + index of y].
void cross_scores(const Runtime& runtime, const Scoring& scoring, Mode mode,
                  const std::vector<Sequence>& xs, const std::vector<Sequence>& ys,
                  int64_t* scores);

}  // namespace colinea
