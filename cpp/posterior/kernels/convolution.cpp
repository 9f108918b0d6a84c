#include "posterior/kernels/convolution.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

constexpr size_t kTile = 128;  // residues that take one tap's weights while they are in cache

struct Term {
  uint32_t offset;  // of its input's row of weights
  float value;
};

template <size_t kChannels>
COLINEA_INLINE void add_terms(const Term* term, const Term* end, const float* weights,
                              float* output) {
  constexpr size_t kWidth = kLanes<float>, kVectors = kChannels / kWidth;
  Vector<float> sums[kVectors];
#pragma GCC unroll 16
  for (size_t v = 0; v < kVectors; ++v) sums[v] = load(output + v * kWidth);
  for (; term != end; ++term) {
    const float* row = weights + term->offset;
#pragma GCC unroll 16
    for (size_t v = 0; v < kVectors; ++v) sums[v] += load(row + v * kWidth) * term->value;
  }
#pragma GCC unroll 16
  for (size_t v = 0; v < kVectors; ++v) store(output + v * kWidth, sums[v]);
}

}  // namespace

void convolve(const Convolution& layer, const float* input, size_t length, float* output,
              Worker& worker) {
  Term* terms = worker.scratch<Term>(length * layer.inputs + 1);
  Buffer<const Term*> starts(length + 1);
  starts[0] = terms;
  for (size_t i = 0; i < length; ++i) {
    for (size_t k = 0; k < layer.inputs; ++k, ++input) {
      *terms = {uint32_t(k * layer.outputs), *input};
      terms += *input > 0;
    }
    starts[i + 1] = terms;
  }
  const size_t reach = layer.taps / 2 * layer.spacing, outputs = layer.outputs;
  for (size_t first = 0; first < length; first += kTile) {
    for (size_t tap = 0; tap < layer.taps; ++tap) {
      const float* weights = layer.weights + tap * layer.inputs * outputs;
      for (size_t i = first; i < min(first + kTile, length); ++i) {
        const size_t source = i + tap * layer.spacing - reach;  // wraps round before the start
        if (source >= length) continue;
        const Term *begin = starts[source], *end = starts[source + 1];
        float* sums = output + i * outputs;
        size_t at = 0;
        for (; at + 64 <= outputs; at += 64) add_terms<64>(begin, end, weights + at, sums + at);
        if (at + 48 == outputs) add_terms<48>(begin, end, weights + at, sums + at);
        if (at + 32 == outputs) add_terms<32>(begin, end, weights + at, sums + at);
        if (at + 16 == outputs) add_terms<16>(begin, end, weights + at, sums + at);
      }
    }
    worker.tick(kTile * layer.inputs * layer.taps);
  }
}

}  // namespace colinea::COLINEA_TARGET
