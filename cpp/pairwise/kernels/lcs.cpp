// Bit j of `flat` is 0 where the LCS grows from column j to column j + 1. For each letter of x,
// with hits = flat & (the columns that hold the letter): flat = (flat + hits) | (flat - hits).
#include "pairwise/kernels/lcs.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

using Words = Vector<uint64_t>;
constexpr size_t kWordBits = 64;

COLINEA_INLINE void advance(Words* flat, const Words* columns, size_t words) {
  Words carry{};
  for (size_t w = 0; w < words; ++w) {
    const Words before = flat[w], hits = before & columns[w];
    const Words sum = before + hits + carry;
    carry = (hits | (before & ~sum)) >> (kWordBits - 1);
    flat[w] = sum | (before ^ hits);
  }
}

}  // namespace

void lcs_block(size_t letters, const Sequence* xs, size_t x_count, const Sequence* ys,
               size_t y_count, int64_t* lengths, Worker& worker) {
  for (size_t first = 0; first < y_count; first += kLanes<uint64_t>) {
    const size_t lanes = min(kLanes<uint64_t>, y_count - first);
    size_t words = 0;
    for (size_t lane = 0; lane < lanes; ++lane) {
      words = max(words, divide_up(ys[first + lane].length, kWordBits));
    }
    Words* columns = worker.scratch<Words>((letters + 1) * words);
    Words* flat = columns + letters * words;
    for (size_t at = 0; at < letters * words; ++at) columns[at] = Words{};
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Sequence& y = ys[first + lane];
      for (size_t j = 0; j < y.length; ++j) {
        columns[y.codes[j] * words + j / kWordBits][lane] |= uint64_t{1} << j % kWordBits;
      }
    }
    for (size_t k = 0; k < x_count; ++k) {
      const Sequence x = xs[k];
      for (size_t w = 0; w < words; ++w) flat[w] = ~Words{};
      for (size_t i = 0; i < x.length; ++i) {
        advance(flat, columns + x.codes[i] * words, words);
        if (i % kWordBits == 0) worker.tick(words * kWordBits);
      }
      for (size_t lane = 0; lane < lanes; ++lane) {
        int64_t length = 0;
        for (size_t w = 0; w < words; ++w) length += __builtin_popcountll(~flat[w][lane]);
        lengths[k * y_count + first + lane] = length;
      }
    }
  }
}

}  // namespace colinea::COLINEA_TARGET
