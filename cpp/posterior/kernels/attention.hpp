// One head of a language model's attention, on one sequence:
//
//   output[i] = the sum over j of softmax(query[i] . key[j] / sqrt(width))[j] * value[j]
//
// The products are of 16-bit integers, which are several times as quick as PyTorch's floats on
// heads as narrow as ESM-2's, and err less than its bfloat16. The result is the same on every
// instruction set.
#pragma once

#include "support/types.hpp"

namespace colinea {

constexpr size_t kHeadUnit = 4;
constexpr size_t kLongestAttended = 1 << 16;  // the weights' sum must fit in 31 bits

struct AttentionHead {
  const float *queries, *keys, *values;  // finite
  size_t stride;                         // from one residue's to the next, in each of those
  size_t width;                          // a multiple of kHeadUnit
  size_t length;                         // from 1 to kLongestAttended
};

COLINEA_KERNEL(void, attend,
               (const AttentionHead& head, float* output, size_t output_stride, Worker& worker));

}  // namespace colinea
