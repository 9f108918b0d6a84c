// Each residue's positive inputs are multiplied by the weights of every tap, and added to
// the outputs that those taps reach.
#include "posterior/kernels/convolution.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

constexpr size_t kWidth = kLanes<float>, kWordBits = 64;

// One residue's inputs, and a bit for each that is positive.
struct Source {
  const float* values;
  const uint64_t *begin, *end;
  size_t residue, length;
};

// Adds one residue's part of kVectors outputs from `channel` on, for kTaps taps from `tap` on.
template <size_t kTaps, size_t kVectors>
COLINEA_INLINE void add_block(const Convolution& layer, const Source& source, size_t tap,
                              size_t channel, float* output) {
  const size_t per_tap = layer.inputs * layer.outputs;
  const float* weights = layer.weights + tap * per_tap + channel;
  Vector<float> sums[kTaps][kVectors] = {};
  for (const uint64_t* word = source.begin; word != source.end; ++word) {
    for (uint64_t bits = *word; bits; bits &= bits - 1) {
      const size_t input = (word - source.begin) * kWordBits + __builtin_ctzll(bits);
#pragma GCC unroll 16
      for (size_t k = 0; k < kTaps * kVectors; ++k) {
        const float* row = weights + input * layer.outputs + k / kVectors * per_tap;
        sums[k / kVectors][k % kVectors] +=
            load(row + k % kVectors * kWidth) * source.values[input];
      }
    }
  }
#pragma GCC unroll 4
  for (size_t t = 0; t < kTaps; ++t) {
    // This wraps round before the start.
    const size_t target = source.residue + (layer.taps / 2 - tap - t) * layer.spacing;
    if (target >= source.length) continue;
    float* own = output + target * layer.outputs + channel;
#pragma GCC unroll 4
    for (size_t v = 0; v < kVectors; ++v)
      store(own + v * kWidth, load(own + v * kWidth) + sums[t][v]);
  }
}

template <size_t kTaps>
COLINEA_INLINE void add_taps(const Convolution& layer, const Source& source, size_t tap,
                             float* output) {
  size_t at = 0;
  for (; at + 3 * kWidth <= layer.outputs; at += 3 * kWidth) {
    add_block<kTaps, 3>(layer, source, tap, at, output);
  }
  if (at + 2 * kWidth == layer.outputs) add_block<kTaps, 2>(layer, source, tap, at, output);
  if (at + kWidth == layer.outputs) add_block<kTaps, 1>(layer, source, tap, at, output);
}

}  // namespace

void convolve(const Convolution& layer, const float* input, size_t length, float* output,
              Worker& worker) {
  // The input is copied, since it may be the output, and since vectors are read past its end.
  const size_t count = length * layer.inputs, words = divide_up(layer.inputs, kWordBits);
  float* values = worker.scratch<float>(count + kWidth);
  __builtin_memcpy(values, input, count * sizeof(float));
  store(values + count, Vector<float>{});
  Buffer<uint64_t> positive(length * words, 0);
  for (size_t i = 0; i < length; ++i) {
    uint64_t* own = &positive[i * words];
    for (size_t k = 0; k < layer.inputs; k += kWidth) {
      const uint64_t bits =
          greater_bits<float>(load(values + i * layer.inputs + k), Vector<float>{});
      own[k / kWordBits] |= bits << k % kWordBits;
    }
    own[words - 1] &= ~uint64_t{0} >> (words * kWordBits - layer.inputs);
  }
  for (size_t i = 0; i < length; ++i) {
    const Source source{values + i * layer.inputs, &positive[i * words], &positive[(i + 1) * words],
                        i, length};
    size_t tap = 0;
    for (; tap + 3 <= layer.taps; tap += 3) add_taps<3>(layer, source, tap, output);
    for (; tap < layer.taps; ++tap) add_taps<1>(layer, source, tap, output);
    worker.tick(layer.inputs * layer.taps);
  }
}

}  // namespace colinea::COLINEA_TARGET
