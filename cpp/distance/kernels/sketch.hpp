// Sets of hashed words, as bit vectors.
#pragma once

#include "support/types.hpp"

namespace colinea {

// How many bits two vectors of `words` words have in common.
COLINEA_KERNEL(size_t, shared_bits, (const uint64_t* x, const uint64_t* y, size_t words));

}  // namespace colinea
