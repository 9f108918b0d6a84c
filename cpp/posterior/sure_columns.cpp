#include "posterior/sure_columns.hpp"

#include <numeric>

namespace colinea {

std::vector<int32_t> sure_columns(const Posteriors& posteriors, const std::vector<Joining>& order) {
  std::vector<int32_t> columns(posteriors.starts.back());
  std::iota(columns.begin(), columns.end(), 0);
  for (const auto& [sequence, pairs, least] : order) {
    std::vector<int32_t> offered(posteriors.length(sequence), -1);
    std::vector<float> votes(offered.size());
    for (const size_t k : pairs) {
      const auto [x, y] = posteriors.pairs[k];
      const bool is_x = x == sequence;
      const int32_t* others = &columns[posteriors.starts[is_x ? y : x]];
      for (const auto [i, j, posterior] : posteriors.matrices[k]) {
        const size_t residue = is_x ? i : j;
        const int32_t column = others[is_x ? j : i];
        // No two matches above a half can cross, so neither can the columns.
        if (k == pairs[0] && posterior > 0.5f) offered[residue] = column;
        if (offered[residue] == column) votes[residue] += posterior;
      }
    }
    int32_t* own = &columns[posteriors.starts[sequence]];
    for (size_t i = 0; i < offered.size(); ++i) {
      if (votes[i] > least * pairs.size()) own[i] = offered[i];
    }
  }
  return columns;
}

SharedRuns::SharedRuns(const Tiling& tiling, size_t y_start, size_t y_length)
    : tiling_(tiling), y_start_(y_start), y_length_(y_length) {
  if (!tiling.sure_columns) return;
  positions_.assign(8 * y_length, -1);
  for (size_t j = 0; j < y_length; ++j) {
    positions_[slot_of(tiling.sure_columns[y_start + j])] = int32_t(j);
  }
}

size_t SharedRuns::slot_of(int32_t column) const {
  const int32_t* y = tiling_.sure_columns + y_start_;
  size_t at = uint64_t(uint32_t(column) * 0x9E3779B1u) * positions_.size() >> 32;
  while (positions_[at] >= 0 && y[positions_[at]] != column) {
    at = at + 1 < positions_.size() ? at + 1 : 0;
  }
  return at;
}

std::vector<Run> SharedRuns::with(size_t x_start, size_t x_length) const {
  std::vector<Run> runs;
  if (!tiling_.sure_columns) return runs;
  const int32_t *x = tiling_.sure_columns + x_start, *y = tiling_.sure_columns + y_start_;
  const size_t loose = tiling_.loose_end;
  int32_t y_reached = 0;
  for (size_t i = 0, length; i < x_length; i += length) {
    length = 1;
    const int32_t j = positions_[slot_of(x[i])];
    if (j < y_reached) continue;
    while (i + length < x_length && j + length < y_length_ && x[i + length] == y[j + length]) {
      ++length;
    }
    if (length < 2 * loose + tiling_.shortest_run) continue;
    runs.push_back({uint32_t(i + loose), uint32_t(j + loose), uint32_t(length - 2 * loose)});
    y_reached = j + int32_t(length);
  }
  return runs;
}

}  // namespace colinea
