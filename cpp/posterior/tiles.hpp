// Posteriors of a long pair in linear time and memory, on overlapping tiles along a guide.
//
// The guide is a rough alignment of the two. Each tile takes about `side` of the guide's matches,
// and all that lies between them, and is aligned locally with free ends. Only the middle half of
// its rows is kept, where the rest of the pair would have changed little. So the path may stray
// from the guide by about a quarter of a side.
#pragma once

#include "posterior/kernels/forward_backward.hpp"

namespace colinea {

struct Tiling {
  // Whether a pair is tiled. Tiles fill about 2 * side cells for each row.
  bool applies(size_t rows, size_t columns) const {
    return guide && (rows > 2 * side || columns > 2 * side) && rows * columns > 4 * side * side;
  }

  const int32_t* guide = nullptr;  // a column for each residue of the family, or null for no tiles
  size_t side = 0;
};

struct GuidedSequence {
  WeightedSequence sequence;
  const int32_t* columns;  // in the guide
};

// The automaton must be local. The log total is 0, or NaN if a tile failed.
Posterior tiled_posterior(Target target, const Automaton& automaton, const GuidedSequence& x,
                          const GuidedSequence& y, size_t side, Worker& worker);

}  // namespace colinea
