// Global alignment of two profiles under affine gaps that vary by position.
//
// Matching columns i and j scores the dot product of their features, plus any bonus for that cell.
// Junction k of a profile lies before its column k, so there are length + 1. A gap at junction k of
// x that faces columns j to l of y costs
//
//   opening + x.extend[k] * (y.occupancy[j] + ... + y.occupancy[l])
//
// and likewise for a gap in y. No cost may be negative. The opening cost takes one of two forms:
//
//   kSummed    x.open[k] + y.open[j], or x.open[k] alone at x's first and last junction (Clustal W)
//   kWeighted  x.open[k] * (y.occupancy[j] + y.occupancy[l]) / 2, as in a sum of pairs
//
// With weighted openings, a jump passes over any stretch of either profile or of both, at one cost.
//
// Up to `most_cells` cells are traced at once, at 1 byte each or less. A larger matrix is filled
// again from saved rows, which keeps memory linear in the lengths, but for a logarithm.
#pragma once

#include "support/types.hpp"

namespace colinea {

struct Profile {
  const float* features;  // length * depth. Zeros in x's are skipped, so give x the sparser ones
  const float* occupancy;
  const float *open, *extend;
  size_t length;
};

enum class Opening { kSummed, kWeighted };

// The junctions of y that a path must be able to reach, at one junction of x.
struct Span {
  uint32_t first, last;
};

struct ProfileProblem {
  Profile x, y;
  size_t depth;
  Opening opening;
  // Null, or a span for each junction of x. Neither end ever falls, each span meets the next, and
  // they join the two corners.
  const Span* band = nullptr;
  const Cell* bonus = nullptr;
  size_t bonus_count = 0;
  size_t most_cells = size_t{1} << 26;
  float jump = 0;  // its cost; 0 for no jumps
};

struct ProfileAlignment {
  float score;
  Path path;
};

COLINEA_KERNEL(ProfileAlignment, align_profiles, (const ProfileProblem& problem, Worker& worker));

}  // namespace colinea
