// The k-mers of a sequence: its runs of a fixed number of letters.
#pragma once

#include <cmath>

#include "support/types.hpp"

namespace colinea {

// The size at which about one k-mer in 2^rarity_bits occurs by chance among `length` others, if
// this share of unrelated letters agree.
inline size_t kmer_size(double agreement, double length, double rarity_bits) {
  return size_t(std::ceil((std::log2(length) + rarity_bits) / -std::log2(agreement)));
}

// Its high bits are the well-mixed ones.
inline uint64_t hash_of(uint64_t kmer) { return kmer * 0x9E3779B97F4A7C15; }

// Calls visit(position of its first letter, k-mer) for each k-mer whose codes are all below
// `letters`. A k-mer is its codes end to end, at 2 bits each for bases, the last one lowest.
template <class Visit>
void for_each_kmer(Sequence sequence, size_t letters, size_t size, Visit visit) {
  const size_t bits = letters > 4 ? 5 : 2;
  const uint64_t mask = bits * size < 64 ? (uint64_t{1} << bits * size) - 1 : UINT64_MAX;
  uint64_t kmer = 0;
  for (size_t k = 0, known = 0; k < sequence.length; ++k) {
    known = sequence.codes[k] < letters ? known + 1 : 0;
    kmer = (kmer << bits | sequence.codes[k]) & mask;
    if (known >= size) visit(k + 1 - size, kmer);
  }
}

}  // namespace colinea
