// Symmetric N x N tables over all pairs of sequences, the diagonal included, in row-major order.
#pragma once

#include <vector>

#include "kernels/pairwise.hpp"
#include "support/parallel.hpp"

namespace colinea {

void all_scores(const Runtime& runtime, const Scoring& scoring, Mode mode,
                const std::vector<Sequence>& sequences, double* table);

void all_lcs_lengths(const Runtime& runtime, size_t letters, const std::vector<Sequence>& sequences,
                     double* table);

}  // namespace colinea
