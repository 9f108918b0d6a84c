// Maximum expected accuracy with a cost for each gap, so that no residue strays for a trifle.
#pragma once

#include "profile/banded.hpp"

namespace colinea {

struct Occupancy {
  const float* shares;  // of the rows, for each column
  size_t length;
};

// The path with the most support, which must be positive. An inner gap of any length costs `gap`
// times the usual support of a matched column, for the share of rows that it breaks.
Path merge_by_support(Target target, const Cell* support, size_t count, Occupancy x, Occupancy y,
                      float gap, const BandParameters& band, Worker& worker);

}  // namespace colinea
