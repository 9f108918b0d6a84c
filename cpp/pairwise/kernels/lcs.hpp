// Lengths of longest common subsequences, 64 cells per word and one y per lane (Hyyro 2004).
#pragma once

#include "support/types.hpp"

namespace colinea {

// lengths[index of x * y_count + index of y]. Memory is `letters` bits per residue of a y.
COLINEA_KERNEL(void, lcs_block,
               (size_t letters, const Sequence* xs, size_t x_count, const Sequence* ys,
                size_t y_count, int64_t* lengths, Worker& worker));

}  // namespace colinea
