// The best alignment of bases with a relative's codons, in which the bases may shift their frame.
//
// A step pairs one of the relative's codons with three bases, or at a frameshift with one or two.
// Gaps are whole codons. Inserted bases are thus a part of a codon with three loose bases beside
// it.
// Two bases lost across the border of two codons leave two parts, at the cost of one shift.
#pragma once

#include <vector>

#include "support/types.hpp"

namespace colinea {

// A codon's number is 25 * first + 5 * second + third, where base 4 is any ambiguous one.
constexpr size_t kCodonBases = 5, kCodons = 125;

struct CodonScoring {
  const int32_t* scores;  // kCodons * kCodons
  int32_t open, extend;   // the costs of a gap's first codon, and of each further one
  int32_t shift;     // the cost of a part, which otherwise scores as its codon does with itself
  int32_t mismatch;  // the cost of each base of a part that differs
  bool local;
};

struct CodonStep {
  int32_t codon;   // of the relative
  int32_t first;   // base that is paired with it
  int32_t places;  // bit k is set if the codon's base k has a partner
  int32_t loose;   // -1 if three loose bases come before these, 1 if after, and else 0
};

struct CodonPath {
  int32_t score;
  std::vector<CodonStep> steps;
};

// `band` has two numbers for each count of codons from 0 to all: the fewest and the most bases that
// may have been passed with them. Time and memory are proportional to its area. A global path that
// does not fit in it has no steps.
CodonPath align_to_codons(Sequence bases, Sequence codons, const int64_t* band,
                          const CodonScoring& scoring, Worker& worker);

}  // namespace colinea
