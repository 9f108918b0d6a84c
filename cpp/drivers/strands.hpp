// Which strand a nucleotide sequence is on, by the words that it shares with others.
#pragma once

#include <vector>

#include "kernels/types.hpp"

namespace colinea {

struct StrandVotes {
  int64_t along, against;
};

// A set of words, at one bit for each possible word. Codes 0 to 3 are A, C, G and T; a word with
// any other is ignored.
class KnownWords {
 public:
  static constexpr size_t kLongest = 14;

  // It takes at most `capacity` words, of `size` bases each.
  KnownWords(size_t size, size_t capacity);

  void learn(Sequence sequence);

  // Of up to `samples` evenly spaced words: how many are known, and how many of their reverse
  // complements.
  StrandVotes vote(Sequence sequence, size_t samples) const;

 private:
  size_t size_, room_;
  std::vector<bool> is_known_;
};

}  // namespace colinea
