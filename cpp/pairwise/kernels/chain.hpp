// Maximum expected accuracy: the chain of cells, rising in row and column, with the largest sum.
#pragma once

#include "support/types.hpp"

namespace colinea {

// Returns the sum, and the chain itself unless `chain` is null. Values must be positive, and
// columns below `columns`. Memory is proportional to count + columns.
COLINEA_KERNEL(float, best_chain,
               (const Cell* cells, size_t count, size_t columns, Cells* chain, Worker& worker));

}  // namespace colinea
