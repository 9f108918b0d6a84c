// Sparse consistency. Number all the residues of a family, and let P hold the posterior of every
// two, with 1 on its diagonal. The links of a profile A are the matrix A P: for each column, how
// strongly its residues match each residue of the family. Two profiles then support each other's
// columns by (A P) W (B P)^T, where W weights each residue as an intermediate.
#pragma once

#include "support/types.hpp"

namespace colinea {

struct Link {
  uint32_t to;
  float value;
};

// So many links past the last of a right-hand matrix may be read.
constexpr size_t kLinkBlock = 8;

// Row r is links[starts[r]] up to links[starts[r + 1]], in any order.
struct LinkRows {
  const size_t* starts;
  const Link* links;
};

// Appends rows `first` to `last` - 1 of left * right to `product`, less cells not above
// `threshold`.
COLINEA_KERNEL(void, multiply_links,
               (LinkRows left, size_t first, size_t last, LinkRows right, size_t columns,
                float threshold, Cells& product, Worker& worker));

// The same, but a path through two links counts as the weaker of them, not their product.
COLINEA_KERNEL(void, sum_weaker_links,
               (LinkRows left, size_t first, size_t last, LinkRows right, size_t columns,
                float threshold, Cells& product, Worker& worker));

}  // namespace colinea
