// Which strand a nucleotide sequence is on, by the k-mers that it shares with others.
#pragma once

#include <vector>

#include "support/types.hpp"

namespace colinea {

struct StrandVotes {
  int64_t along, against;
};

// A set of k-mers, at one bit for each possible k-mer. Codes 0 to 3 are A, C, G and T; a k-mer with
// any other is ignored.
class KnownKmers {
 public:
  static constexpr size_t kLongest = 14;

  // It takes at most `capacity` k-mers, of `size` bases each.
  KnownKmers(size_t size, size_t capacity);

  void learn(Sequence sequence);

  // Of up to `samples` evenly spaced k-mers: how many are known, and how many of their reverse
  // complements.
  StrandVotes vote(Sequence sequence, size_t samples) const;

 private:
  size_t size_, room_;
  std::vector<bool> is_known_;
};

}  // namespace colinea
