// Global alignment of two profiles under affine gaps that vary by position.
//
// Matching columns i and j scores the dot product of their features, plus any bonus for that cell.
// Junction k of a profile lies before its column k, so there are length + 1. A gap at junction k of
// x that faces columns j to l of y costs
//
//   x.open[k] + y.open[j] + x.extend[k] * (y.occupancy[j] + ... + y.occupancy[l])
//
// and likewise for a gap in y. At the first and last junctions y.open[j] is left out, so that a
// profile alone sets the cost of its end gaps. No cost may be negative.
// Memory is at most 2 bytes a cell.
#pragma once

#include "kernels/types.hpp"

namespace colinea {

struct Profile {
  const float* features;  // length * depth. Zeros in x's are skipped, so give x the sparser ones
  const float* occupancy;
  const float *open, *extend;
  size_t length;
};

struct ProfileAlignment {
  float score;
  Path path;
};

COLINEA_KERNEL(ProfileAlignment, align_profiles,
               (const Profile& x, const Profile& y, size_t depth, const Cell* bonus,
                size_t bonus_count, Worker& worker));

}  // namespace colinea
