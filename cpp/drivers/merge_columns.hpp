// Turns an alignment of two profiles into the new number of each of their columns.
#pragma once

#include <vector>

#include "kernels/types.hpp"

namespace colinea {

struct ColumnMerge {
  std::vector<int32_t> x, y;
  size_t width = 0;
};

ColumnMerge merge_by_path(const Path& path);

// Columns that the chain leaves unmatched share columns all the same, packed against a neighbouring
// match: there is no evidence for or against them, and the alignment stays narrow.
ColumnMerge merge_by_chain(const Cells& chain, size_t x_width, size_t y_width);

}  // namespace colinea
