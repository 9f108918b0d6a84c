// A whole list of letter-profile merges in one call.
#pragma once

#include <array>
#include <vector>

#include "profile/letter_profile.hpp"

namespace colinea {

// Of n sequences, sequence k is node k, and join k makes node n + k from two earlier nodes, each
// used at most once. The joins may leave several roots.
using Join = std::array<size_t, 2>;

// Writes each residue's column within its root. Separate subtrees
// are merged in parallel.
void merge_up(const Runtime& runtime, const LetterScoring& scoring,
              const std::vector<Sequence>& sequences, const std::vector<Join>& joins,
              int32_t* columns);

}  // namespace colinea
