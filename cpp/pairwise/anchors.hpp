// Stretches of two sequences that align beyond doubt, found from the k-mers they share by
// X-drop extension.
#pragma once

#include <vector>

#include "support/parallel.hpp"
#include "support/types.hpp"

namespace colinea {

// `length` letters on one diagonal, from x and y on.
struct Anchor {
  uint32_t x, y, length;
};

// engine/parameters.py explains each. All but the first are in bits.
struct AnchorParameters {
  double agreement;  // the share of unrelated letters that agree
  double kmer_rarity, anchor_rarity, x_drop, loose_end;
};

// A chain of anchors that rises in both sequences, less their ends, which may have run on by
// chance. Codes from `letters` up match nothing.
std::vector<Anchor> find_anchors(Target target, const AnchorParameters& parameters, Sequence x,
                                 Sequence y, size_t letters, Worker& worker);

}  // namespace colinea
