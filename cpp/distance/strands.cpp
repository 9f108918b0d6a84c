#include "distance/strands.hpp"

#include <algorithm>

#include "pairwise/kmers.hpp"

namespace colinea {

KnownKmers::KnownKmers(size_t size, size_t capacity)
    : size_(size), room_(capacity), is_known_(size_t{1} << 2 * size) {}

void KnownKmers::learn(Sequence sequence) {
  for_each_kmer(sequence, 4, size_, [&](size_t, uint64_t kmer) {
    // A repeat of one to three bases, such as poly-A, says nothing of the strand.
    for (size_t shift = 2; shift <= 6; shift += 2) {
      if (kmer >> shift == kmer % (uint64_t{1} << (2 * size_ - shift))) return;
    }
    if (room_ && !is_known_[kmer]) is_known_[kmer] = true, --room_;
  });
}

StrandVotes KnownKmers::vote(Sequence sequence, size_t samples) const {
  const size_t places = std::max(sequence.length + 1, size_) - size_;
  const size_t count = std::min(places, samples);
  StrandVotes votes{};
  for (size_t sample = 0; sample < count; ++sample) {
    const uint8_t* codes = sequence.codes + sample * places / count;
    size_t kmer = 0, reverse = 0, all_bits = 0;
    for (size_t k = 0; k < size_; ++k) {
      kmer = kmer << 2 | codes[k];
      reverse = reverse << 2 | (codes[size_ - 1 - k] ^ 3);
      all_bits |= codes[k];
    }
    if (all_bits > 3) continue;
    votes.along += is_known_[kmer];
    votes.against += is_known_[reverse];
  }
  return votes;
}

}  // namespace colinea
