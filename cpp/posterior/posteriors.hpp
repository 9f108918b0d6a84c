// Sparse match probabilities for chosen pairs of a family's sequences.
#pragma once

#include <vector>

#include "posterior/kernels/forward_backward.hpp"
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

// An automaton with its numbers for every residue of a family.
struct FamilyAutomaton {
  Automaton automaton;
  const uint8_t* codes;
  const int16_t *x_features, *y_features;
  const ResidueWeights* weights;
  const int32_t* partners;  // null, or one per residue
};

// The expected uses of each weight, summed over the pairs.
struct Counts {
  ResidueWeights* residues;  // of the whole family
  float* matched_features;  // per residue: the sum of its matches' features, times their posteriors
  std::vector<double> extensions;  // kGapClasses per pair
};

// Fills the matrices, and returns the log of each pair's total weight. Runs of pairs that share
// their y are faster. With `counts`, no sequence may be in two pairs.
std::vector<double> compute_posteriors(const Runtime& runtime, const FamilyAutomaton& model,
                                       Posteriors& posteriors, Counts* counts);

// The cellwise root mean square of two sets over the same pairs.
Posteriors root_mean_square(const Runtime& runtime, const Posteriors& first,
                            const Posteriors& second, float threshold);

// For each pair, the expected number of correct matches in its best alignment.
std::vector<double> expected_matches(const Runtime& runtime, const Posteriors& posteriors);

}  // namespace colinea
