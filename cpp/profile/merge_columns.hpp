// Turns an alignment of two profiles into the new number of each of their columns.
#pragma once

#include <vector>

#include "support/types.hpp"

namespace colinea {

struct ColumnMerge {
  std::vector<int32_t> x, y;
  size_t width = 0;
};

ColumnMerge merge_by_path(const Path& path);

// With `pack`, columns that the chain leaves unmatched share columns all the same, against a
// neighbouring match: there is no evidence for or against them, and the alignment stays narrow.
ColumnMerge merge_by_chain(const Cells& chain, size_t x_width, size_t y_width, bool pack = true);

// Rows have each residue in one of `width` columns, or at -1 for an insertion. Insertions fill the
// gaps that their row already has, and as few new columns as they can. Returns the new column of
// every residue as x, and of every old column as y.
ColumnMerge pack_insertions(const int32_t* placed, const std::vector<size_t>& starts, size_t width);

}  // namespace colinea
