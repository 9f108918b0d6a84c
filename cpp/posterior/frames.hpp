// Where a nucleotide sequence codes, by forward-backward over seven states: no gene, and three
// frames on each strand.
#pragma once

#include "support/types.hpp"

namespace colinea {

// Probabilities for each base.
struct FrameChanges {
  double enter;  // one given frame, from no gene
  double leave;  // a gene
  double shift;  // from one frame to a given other
};

// `odds` has two positive numbers for each base: the odds, against no gene, of the codon that has
// this base in its middle, on the forward and on the reverse strand. `posteriors` gets the
// probability that each is read. Returns the log2 odds of the sequence.
double frame_posteriors(const float* odds, size_t length, const FrameChanges& changes,
                        float* posteriors, Worker& worker);

}  // namespace colinea
