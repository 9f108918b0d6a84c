// Posterior match probabilities under a weighted automaton. Pair-HMMs, partition functions and
// trained models differ only in its numbers.
//
// A path is a chain of matches (i, j), rising in both sequences. Its weight is the product of
//   - the odds of each match;
//   - begin_x[i] begin_y[j] for the first match, and end_x[i] end_y[j] for the last. A global model
//     allows these only where i or j is that end of its sequence; a local model, anywhere;
//   - for each gap of k residues between two matches, the sum over classes c of
//     open[c] extend[c]^(k - 1). `open` is that of the residue which the gap follows, in the
//     sequence that has the gap. Between two matches only one sequence has a gap.
//
// Weights are plain factors, not logarithms. Time is proportional to x.length * y.length, and so is
// memory: 4 bytes a cell, or up to 16 for the rare pair that overflows single precision.
// The result is the same, bit for bit, on every instruction set.
#pragma once

#include "kernels/types.hpp"

namespace colinea {

constexpr size_t kGapClasses = 2;

struct ResidueWeights {
  float open[kGapClasses];
  float begin, end;
};

struct Automaton {
  const float* odds;  // letters * letters, indexed by x's code and then y's
  size_t letters;
  float extend[kGapClasses];  // from 0 to 1
  bool local;
};

struct WeightedSequence {
  const uint8_t* codes;
  const ResidueWeights* weights;
  size_t length;  // at least 1
};

struct Posterior {
  Cells cells;       // those above the threshold
  double log_total;  // natural log of the summed weight of all paths; NaN if no number type held it
};

// Compares each of `count` sequences with y, which is prepared once for them all.
COLINEA_KERNEL(void, forward_backward,
               (const Automaton& automaton, const WeightedSequence* xs, size_t count,
                const WeightedSequence& y, float threshold, Posterior* posteriors, Worker& worker));

}  // namespace colinea
