// Sparse match probabilities for chosen pairs of a family's sequences.
#pragma once

#include <vector>

#include "kernels/forward_backward.hpp"
#include "support/parallel.hpp"

namespace colinea {

// A sparse cell takes about as long to handle as this many cells of dense DP.
constexpr double kSparseCellCost = 10;

struct Pair {
  uint32_t x, y;
};

struct Posteriors {
  // `starts` has the number of each sequence's first residue within the family, then the total.
  Posteriors(std::vector<size_t> starts, std::vector<Pair> pairs);
  Posteriors(Posteriors&&) = default;

  size_t sequence_count() const { return starts.size() - 1; }
  size_t length(size_t sequence) const { return starts[sequence + 1] - starts[sequence]; }
  size_t cell_count() const;

  std::vector<size_t> starts;
  std::vector<Pair> pairs;
  std::vector<Cells> matrices;                // one per pair; rows are x's residues
  std::vector<std::vector<size_t>> pairs_of;  // the pairs that each sequence is in
};

// Fills the matrices, and returns the log of each pair's total weight. `codes` and `weights` cover
// the whole family. Runs of pairs that share their y are faster.
std::vector<double> compute_posteriors(const Runtime& runtime, const Automaton& automaton,
                                       const uint8_t* codes, const ResidueWeights* weights,
                                       float threshold, Posteriors& posteriors);

// The cellwise root mean square of two sets over the same pairs.
Posteriors root_mean_square(const Runtime& runtime, const Posteriors& first,
                            const Posteriors& second, float threshold);

// For each pair, the expected number of correct matches in its best alignment.
std::vector<double> expected_matches(const Runtime& runtime, const Posteriors& posteriors);

}  // namespace colinea
