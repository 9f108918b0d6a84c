// reach[j] is the best sum among the rows so far and the columns before j. It never falls as j
// grows, so a new sum raises one run of it. Beyond `frontier` it is constant and is not stored.
#include "pairwise/kernels/chain.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

constexpr size_t kWidth = kLanes<float>;

struct LaneNumbers {
  int32_t lane[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
};

// Works on aligned vectors, so that each load can be served from the store before it.
COLINEA_INLINE void raise(float* reach, size_t from, size_t frontier, float sum) {
  static constexpr LaneNumbers kNumbers;
  const Vector<float> sums = broadcast(sum);
  size_t at = from / kWidth * kWidth;
  const auto included = load(kNumbers.lane) >= int32_t(from - at);
  store(reach + at, max(load(reach + at), included ? sums : Vector<float>{}));
  for (at += kWidth; at < frontier && reach[at] < sum; at += kWidth) {
    store(reach + at, max(load(reach + at), sums));
  }
}

}  // namespace

float best_chain(const Cell* cells, size_t count, size_t columns, Cells* chain, Worker& worker) {
  const size_t padded = (columns / kWidth + 1) * kWidth;
  float* reach = worker.scratch<float>(padded + count);
  float* before = reach + padded;  // of each cell: the best sum that it can extend
  size_t frontier = 0;
  float best = 0;
  for (size_t first = 0, last = 0; first < count; first = last) {
    const uint32_t row = cells[first].row;
    for (; last < count && cells[last].row == row; ++last) {
      const size_t column = cells[last].column;
      for (; frontier <= column + 1; frontier += kWidth) store(reach + frontier, broadcast(best));
      before[last] = reach[column];
    }
    for (size_t k = first; k < last; ++k) {
      const float sum = before[k] + cells[k].value;
      raise(reach, cells[k].column + 1, frontier, sum);
      best = max(best, sum);
    }
    worker.tick(columns);
  }
  if (!chain) return best;

  Cells reversed;
  Cell next{UINT32_MAX, UINT32_MAX, 0};
  float needed = best;
  for (size_t k = count; k-- > 0 && needed > 0;) {
    const Cell& cell = cells[k];
    if (before[k] + cell.value != needed || cell.row >= next.row || cell.column >= next.column) {
      continue;
    }
    reversed.push_back(next = cell);
    needed = before[k];
  }
  Cell* cell = chain->reset(reversed.size());
  for (size_t k = reversed.size(); k-- > 0;) *cell++ = reversed[k];
  return best;
}

}  // namespace colinea::COLINEA_TARGET
