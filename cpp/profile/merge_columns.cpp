#include "profile/merge_columns.hpp"

#include <algorithm>
#include <numeric>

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

ColumnMerge merge_by_chain(const Cells& chain, size_t x_width, size_t y_width, bool pack) {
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
  const auto fill_until = [&](size_t x_end, size_t y_end, bool to_the_right) {
    if (!pack) pack_until(x_end, merge.y.size(), false);
    pack_until(x_end, y_end, to_the_right);
  };
  for (const Cell& match : chain) {
    fill_until(match.row, match.column, &match == chain.begin());
    merge.x.push_back(int32_t(merge.width));
    merge.y.push_back(int32_t(merge.width++));
  }
  fill_until(x_width, y_width, false);
  return merge;
}

ColumnMerge pack_insertions(const int32_t* placed, const std::vector<size_t>& starts,
                            size_t width) {
  // `length` residues from `first` on, between two old columns; -1 and `width` are the two edges.
  struct Insertion {
    size_t first;
    int32_t length, after, before;
  };
  std::vector<Insertion> insertions;
  for (size_t row = 0; row + 1 < starts.size(); ++row) {
    for (size_t first = starts[row], end = starts[row + 1], last; first < end; first = last + 1) {
      for (last = first; last < end && placed[last] < 0;) ++last;
      if (last == first) continue;
      insertions.push_back({first, int32_t(last - first),
                            first > starts[row] ? placed[first - 1] : -1,
                            last < end ? placed[last] : int32_t(width)});
    }
  }
  std::sort(insertions.begin(), insertions.end(),
            [](auto& a, auto& b) { return a.before < b.before; });

  ColumnMerge merge{std::vector<int32_t>(starts.back()), std::vector<int32_t>(width + 1)};
  const auto moved = [&](int32_t column) { return column < 0 ? -1 : merge.y[column]; };
  auto next = insertions.begin();
  for (int32_t column = 0; column <= int32_t(width); ++column) {
    merge.y[column] = moved(column - 1) + 1;
    for (; next != insertions.end() && next->before == column; ++next) {
      merge.y[column] = std::max(merge.y[column], moved(next->after) + next->length + 1);
    }
  }
  std::transform(placed, placed + starts.back(), merge.x.begin(), moved);
  for (const auto [first, length, after, before] : insertions) {
    int32_t* columns = &merge.x[first];
    std::iota(columns, columns + length, after < 0 ? moved(before) - length : moved(after) + 1);
  }
  merge.width = merge.y.back();
  merge.y.pop_back();
  return merge;
}

}  // namespace colinea
