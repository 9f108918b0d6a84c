#include "distance/kernels/sketch.hpp"

namespace colinea::COLINEA_TARGET {

size_t shared_bits(const uint64_t* x, const uint64_t* y, size_t words) {
  size_t count = 0;
#pragma GCC unroll 4
  for (size_t w = 0; w < words; ++w) count += __builtin_popcountll(x[w] & y[w]);
  return count;
}

}  // namespace colinea::COLINEA_TARGET
