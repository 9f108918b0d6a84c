// The profile DP along points that the path is known to pass near.
#pragma once

#include <vector>

#include "profile/kernels/profile.hpp"
#include "support/parallel.hpp"

namespace colinea {

// A junction of each profile.
struct Point {
  uint32_t x, y;
};

// engine/parameters.py explains both. They count columns.
struct BandParameters {
  uint32_t margin, widest;
};

// Solves the problem within the rectangles between successive points, which must rise from corner
// to corner. Of a rectangle that is wider than `widest` both ways, only a diagonal band is filled.
Path align_along(Target target, const ProfileProblem& problem, const std::vector<Point>& points,
                 const BandParameters& band, Worker& worker);

}  // namespace colinea
