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
#pragma GCC unroll 8
  for (size_t w = 0; w < words; ++w) {
    const Words before = flat[w], hits = before & columns[w];
    const Words sum = before + hits + carry;
    carry = (hits | (before & ~sum)) >> (kWordBits - 1);
    flat[w] = sum | (before ^ hits);
  }
}

// Runs two sequences over the columns at once, since each step waits for the one before it.
COLINEA_INLINE void advance_both(const Sequence (&xs)[2], const Words* columns, size_t words,
                                 Words* flat, Worker& worker) {
  constexpr size_t kLettersPerTick = 1024;
  for (size_t w = 0; w < 2 * words; ++w) flat[w] = ~Words{};
  for (size_t i = 0, end = max(xs[0].length, xs[1].length); i < end;) {
    const size_t stop = min(end, i + kLettersPerTick);
    worker.tick(words * (stop - i));
    for (; i < stop; ++i) {
      if (i < xs[0].length) advance(flat, columns + xs[0].codes[i] * words, words);
      if (i < xs[1].length) advance(flat + words, columns + xs[1].codes[i] * words, words);
    }
  }
}

// Up to this many words stay in registers, for which their count must be a constant.
constexpr size_t kMostHeld = 8;

template <size_t kWords = 1>
void sweep(const Sequence (&xs)[2], const Words* columns, size_t words, Words* flat,
           Worker& worker) {
  if constexpr (kWords > kMostHeld) {
    advance_both(xs, columns, words, flat, worker);
  } else if (words == kWords) {
    Words held[2 * kWords];
    advance_both(xs, columns, kWords, held, worker);
    for (size_t w = 0; w < 2 * kWords; ++w) flat[w] = held[w];
  } else {
    sweep<kWords + 1>(xs, columns, words, flat, worker);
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
    Words* columns = worker.scratch<Words>((letters + 2) * words);
    Words* flat = columns + letters * words;
    for (size_t at = 0; at < letters * words; ++at) columns[at] = Words{};
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Sequence& y = ys[first + lane];
      for (size_t j = 0; j < y.length; ++j) {
        columns[y.codes[j] * words + j / kWordBits][lane] |= uint64_t{1} << j % kWordBits;
      }
    }
    for (size_t k = 0; k < x_count; ++k) {
      if (k % 2 == 0) {
        sweep({xs[k], k + 1 < x_count ? xs[k + 1] : Sequence{}}, columns, words, flat, worker);
      }
      const Words* own = flat + k % 2 * words;
      for (size_t lane = 0; lane < lanes; ++lane) {
        int64_t length = 0;
        for (size_t w = 0; w < words; ++w) length += __builtin_popcountll(~own[w][lane]);
        lengths[k * y_count + first + lane] = length;
      }
    }
  }
}

}  // namespace colinea::COLINEA_TARGET
