// Sparse match probabilities for chosen pairs of a family's sequences.
#pragma once

#include <vector>

#include "posterior/kernels/forward_backward.hpp"
#include "posterior/tiles.hpp"
#include "support/parallel.hpp"

namespace colinea {

// A sparse cell takes about as long to handle as this many cells of dense DP.
constexpr double kSparseCellCost = 10;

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
  const Posteriors* priors;  // null, or of the same pairs
};

// The expected uses of each weight, summed over the pairs.
struct Counts {
  ResidueWeights* residues;  // of the whole family
  float* matched_features;  // per residue: the sum of its matches' features, times their posteriors
  std::vector<double> extensions;  // kGapClasses per pair
};

// Fills the matrices of the chosen pairs, and returns the log of each one's total weight, or 0 if
// it was tiled. Runs of pairs that share their y are faster. With `counts`, no sequence may be in
// two pairs.
std::vector<double> compute_posteriors(const Runtime& runtime, const FamilyAutomaton& model,
                                       const Tiling& tiling, const std::vector<size_t>& chosen,
                                       Posteriors& posteriors, Counts* counts);

struct MatchCounts {
  double sure;       // with a posterior above `least`
  double identical;  // of those. Neither counts ambiguous codes, which are those from `letters` up
  double expected;   // the summed posterior of each row's best match
};

// For each of the chosen pairs.
std::vector<MatchCounts> count_matches(const Runtime& runtime, const Posteriors& posteriors,
                                       const std::vector<size_t>& chosen, const uint8_t* codes,
                                       size_t letters, float least);

// Adds to each matrix those cells of `other` whose row and column it leaves mostly unmatched. Both
// sets have the same pairs.
void fill_holes(Posteriors& posteriors, const Posteriors& other);

// The cellwise root mean square of two sets over the same pairs.
Posteriors root_mean_square(const Runtime& runtime, const Posteriors& first,
                            const Posteriors& second, float threshold);

// For each pair, the expected number of correct matches in its best alignment.
std::vector<double> expected_matches(const Runtime& runtime, const Posteriors& posteriors);

}  // namespace colinea
