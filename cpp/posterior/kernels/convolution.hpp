// One layer of the context network. Sums are taken in one order on every instruction set.
#pragma once

#include "support/types.hpp"

namespace colinea {

constexpr size_t kChannelUnit = 16;

struct Convolution {
  const float* weights;  // taps * inputs * outputs
  size_t taps;           // odd
  size_t spacing;        // residues from one tap to the next
  size_t inputs;
  size_t outputs;  // a multiple of kChannelUnit
};

// For one sequence: output[i] += the sum over taps t of max(input[i + offset of t], 0) *
// weights[t]. Taps beyond either end add nothing. `output` may be `input`. Zeros cost no time.
COLINEA_KERNEL(void, convolve,
               (const Convolution& layer, const float* input, size_t length, float* output,
                Worker& worker));

}  // namespace colinea
