// Stretches of two sequences that align beyond doubt, found from the words they share.
#pragma once

#include <vector>

#include "kernels/types.hpp"
#include "support/parallel.hpp"

namespace colinea {

// `length` letters on one diagonal, from x and y on.
struct Anchor {
  uint32_t x, y, length;
};

// A chain of anchors that rises in both sequences. Codes from `letters` up match nothing.
std::vector<Anchor> find_anchors(Target target, Sequence x, Sequence y, size_t letters,
                                 Worker& worker);

}  // namespace colinea
