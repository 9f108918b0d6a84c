// Posteriors of a pair from tiles of its matrix, where something is known of its path.
//
// Sure columns (posterior/sure_columns.hpp) give runs of matches that the path must take. These get
// a posterior of 1, and only the rectangles between them are filled, with their corners fixed. The
// result is the pair's posterior given those matches.
//
// A rectangle that is still large is covered by overlapping tiles along a guide, which is a rough
// alignment of the two. Each takes about `side` of the guide's matches, and all that lies between
// them, and is aligned locally with free ends. Only the middle half of its rows is kept, where the
// rest of the pair would have changed little. So the path may stray from the guide by about a
// quarter of a side, and time and memory are linear.
#pragma once

#include <vector>

#include "posterior/kernels/forward_backward.hpp"

namespace colinea {

struct Tiling {
  // Whether a matrix is covered along the guide, which fills about 2 * side cells for each row.
  bool follows_guide(size_t rows, size_t columns) const {
    return guide && rows * columns > 4 * side * side;
  }

  // Each is null, or has a number for each residue of the family.
  const int32_t* guide = nullptr;
  const int32_t* sure_columns = nullptr;
  size_t side = 0;
  size_t loose_end = 0;     // matches at each end of a run, which are left to the DP
  size_t shortest_run = 2;  // without those; at least 2
};

// The matches (x + k, y + k), for k below `length`.
struct Run {
  uint32_t x, y, length;
};

struct GuidedSequence {
  WeightedSequence sequence;
  const int32_t* columns;  // in the guide
};

// The automaton must be local. The log total is 0, or NaN if a tile failed.
Posterior tiled_posterior(Target target, const Automaton& automaton, const GuidedSequence& x,
                          const GuidedSequence& y, const std::vector<Run>& runs,
                          const Tiling& tiling, Worker& worker);

}  // namespace colinea
