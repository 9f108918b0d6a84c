// How often paths use each of the automaton's weights: the gradient of the log total in their logs.
#pragma once

#include "posterior/kernels/forward_backward.hpp"

namespace colinea {

// Adds one pair's counts to those of its residues, and to `extensions`. The posterior must have its
// forward values. Paths through cells below its threshold are left out.
void add_expected_counts(const Automaton& automaton, const WeightedSequence& x,
                         const WeightedSequence& y, const Posterior& posterior,
                         ResidueWeights* x_counts, ResidueWeights* y_counts, double* extensions);

// Adds to each residue the features of those that it matches, weighted by the posteriors.
void add_matched_features(size_t depth, const WeightedSequence& x, const WeightedSequence& y,
                          const Cells& cells, float* x_sums, float* y_sums);

}  // namespace colinea
