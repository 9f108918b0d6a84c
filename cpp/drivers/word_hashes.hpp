// The words of a sequence: its runs of a fixed number of letters.
#pragma once

#include <cmath>

#include "kernels/types.hpp"

namespace colinea {

// How often two unrelated letters agree. Real sequences are less varied than their alphabet allows.
inline double chance_agreement(size_t letters) { return letters > 4 ? 0.08 : 0.3; }

// The size at which about one word in 2^rarity_bits occurs by chance among `length` others.
inline size_t word_size(size_t letters, double length, double rarity_bits) {
  return size_t(
      std::ceil((std::log2(length) + rarity_bits) / -std::log2(chance_agreement(letters))));
}

// Its high bits are the well-mixed ones.
inline uint64_t hash_of(uint64_t word) { return word * 0x9E3779B97F4A7C15; }

// Calls visit(position of its first letter, word) for each word whose codes are all below
// `letters`. A word is its codes end to end, at 2 bits each for bases, the last one lowest.
template <class Visit>
void for_each_word(Sequence sequence, size_t letters, size_t size, Visit visit) {
  const size_t bits = letters > 4 ? 5 : 2;
  const uint64_t mask = bits * size < 64 ? (uint64_t{1} << bits * size) - 1 : UINT64_MAX;
  uint64_t word = 0;
  for (size_t k = 0, known = 0; k < sequence.length; ++k) {
    known = sequence.codes[k] < letters ? known + 1 : 0;
    word = (word << bits | sequence.codes[k]) & mask;
    if (known >= size) visit(k + 1 - size, word);
  }
}

}  // namespace colinea
