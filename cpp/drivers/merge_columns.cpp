#include "drivers/merge_columns.hpp"

#include <algorithm>

namespace colinea {

ColumnMerge merge_by_path(const Path& path) {
  ColumnMerge merge;
  for (const Step step : path) {
    if (step != kOnlyY) merge.x.push_back(int32_t(merge.width));
    if (step != kOnlyX) merge.y.push_back(int32_t(merge.width));
    ++merge.width;
  }
  return merge;
}

ColumnMerge merge_by_chain(const Cells& chain, size_t x_width, size_t y_width) {
  ColumnMerge merge;
  merge.x.reserve(x_width);
  merge.y.reserve(y_width);
  const auto pack_until = [&](size_t x_end, size_t y_end, bool to_the_right) {
    const size_t span = std::max(x_end - merge.x.size(), y_end - merge.y.size());
    for (const auto& [columns, end] : {std::pair(&merge.x, x_end), std::pair(&merge.y, y_end)}) {
      size_t column = merge.width + (to_the_right ? span - (end - columns->size()) : 0);
      while (columns->size() < end) columns->push_back(int32_t(column++));
    }
    merge.width += span;
  };
  for (const Cell& match : chain) {
    pack_until(match.row, match.column, &match == chain.begin());
    merge.x.push_back(int32_t(merge.width));
    merge.y.push_back(int32_t(merge.width++));
  }
  pack_until(x_width, y_width, false);
  return merge;
}

}  // namespace colinea
