// Similarity from the words that two sequences share. Each table is N x N, in row-major order.
#pragma once

#include <vector>

#include "support/parallel.hpp"

namespace colinea {

// The number of the word that starts at each residue, or -1 where none does.
struct Words {
  const int32_t* numbers;
  size_t length;
};

// For each word, the smaller of its two counts, summed. Numbers are below `vocabulary`.
void all_shared_words(const Runtime& runtime, const std::vector<Words>& sequences,
                      size_t vocabulary, double* table);

struct DiagonalSearch {
  size_t word_size;
  size_t diagonals;  // how many of those with the most shared words are kept
  size_t window;     // and how many on either side of each
  int32_t gap;       // the cost of changing diagonal
};

// Wilbur and Lipman (1983): the best chain of shared words on the kept diagonals. A chain scores
// the residues that its words cover, less its gaps. Words on different diagonals do not overlap.
void all_word_chains(const Runtime& runtime, const std::vector<Words>& sequences, size_t vocabulary,
                     const DiagonalSearch& search, double* table);

}  // namespace colinea
