// Posterior match probabilities under a weighted automaton. Pair-HMMs, partition functions and
// trained models differ only in its numbers.
//
// A path is a chain of matches (i, j), rising in both sequences. Its weight is the product of
//   - the odds of each match;
//   - begin_x[i] begin_y[j] for the first match, and end_x[i] end_y[j] for the last. A global model
//     allows these only where i or j is that end of its sequence; a local model, anywhere;
//   - for each gap of k residues between two matches, the sum over classes c of
//     open[c] extend[c]^(k - 1). `open` is that of the residue which the gap follows, in the
//     sequence that has the gap. Between two matches only one sequence has a gap;
//   - or, in place of that step from one match to the next, jump / (x.length * y.length), however
//     much of either sequence it passes over: an intron, alternative exons, unrelated linkers.
//
// The odds come from a table of letters, or from features: then they are 2^s, interpolated linearly
// between whole numbers s, where s is the dot product of the two residues' features over 2^23.
// With features, where four letters of x occur just once in y, the odds of matching each of
// them there are multiplied by `kmer_odds`.
//
// Weights are plain factors, not logarithms. Time is proportional to x.length * y.length, and so is
// memory: 4 bytes a cell, or 8 with features, and up to four times that for the rare pair that
// overflows single precision. The result is the same, bit for bit, on every instruction set.
#pragma once

#include "support/types.hpp"

namespace colinea {

constexpr size_t kGapClasses = 2;
constexpr size_t kMostFeatures = 128;

struct ResidueWeights {
  float open[kGapClasses];
  float begin, end;
};

struct Automaton {
  const float* odds;  // letters * letters, indexed by x's code and then y's
  size_t letters;
  size_t depth;               // features per residue, an even number; 0 to use the table
  float extend[kGapClasses];  // from 0 to 1
  bool local;
  float jump;
  float kmer_odds;
  float threshold;  // smaller posteriors are dropped
  bool keep_forward = false;
};

struct WeightedSequence {
  const uint8_t* codes;
  const int16_t* features;  // s must stay between -126 and 127
  const ResidueWeights* weights;
  size_t length;  // at least 1
  // For an x with features: factors on the odds of single matches, in order of row. A large one
  // constrains paths to pass through its match.
  const Cells* priors = nullptr;
};

struct WideNumber {
  float fraction;
  int32_t exponent;  // of 2
};

struct Posterior {
  Cells cells;
  Buffer<WideNumber> forward;  // if kept: for each cell, the weight of the paths up to its match
  double log_total;  // natural log of the summed weight of all paths; NaN if no number type held it
};

// Compares each of `count` sequences with y, which is prepared once for them all.
COLINEA_KERNEL(void, forward_backward,
               (const Automaton& automaton, const WeightedSequence* xs, size_t count,
                const WeightedSequence& y, Posterior* posteriors, Worker& worker));

}  // namespace colinea
