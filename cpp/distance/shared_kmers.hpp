// Similarity from the k-mers that two sequences share. Each table is N x N, in row-major order.
#pragma once

#include <vector>

#include "support/parallel.hpp"

namespace colinea {

// The number of the k-mer that starts at each residue, or -1 where none does.
struct Kmers {
  const int32_t* numbers;
  size_t length;
};

// For each k-mer, the smaller of its two counts, summed. Numbers are below `vocabulary`.
void all_shared_kmers(const Runtime& runtime, const std::vector<Kmers>& sequences,
                      size_t vocabulary, double* table);

struct DiagonalSearch {
  size_t kmer_size;
  size_t diagonals;  // how many of those with the most shared k-mers are kept
  size_t window;     // and how many on either side of each
  int32_t gap;       // the cost of changing diagonal
};

// Wilbur and Lipman (1983): the best chain of shared k-mers on the kept diagonals. A chain scores
// the residues that its k-mers cover, less its gaps. K-mers on different diagonals do not overlap.
void all_kmer_chains(const Runtime& runtime, const std::vector<Kmers>& sequences, size_t vocabulary,
                     const DiagonalSearch& search, double* table);

}  // namespace colinea
