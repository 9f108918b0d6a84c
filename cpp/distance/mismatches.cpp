#include "distance/mismatches.hpp"

#include <algorithm>

namespace colinea {

std::vector<Mismatches> count_mismatches(const Runtime& runtime,
                                         const std::vector<Sequence>& sequences,
                                         const std::vector<const int32_t*>& columns,
                                         const std::vector<Pair>& pairs, size_t letters,
                                         double match_credit) {
  double work = 0;
  for (const Pair pair : pairs) work += 2.0 * sequences[pair.x].length;
  std::vector<Mismatches> found(pairs.size());
  parallel_for(runtime, pairs.size(), work, [&](size_t k, Worker& worker) {
    const Sequence x = sequences[pairs[k].x], y = sequences[pairs[k].y];
    const int32_t *x_columns = columns[pairs[k].x], *y_columns = columns[pairs[k].y];
    size_t compared = 0, identical = 0;
    double stretch = 0, worst = 0;  // Kadane's maximum segment sum
    for (size_t i = 0, j = 0; i < x.length && j < y.length;) {
      const int32_t a = x_columns[i], b = y_columns[j];
      if (a == b && x.codes[i] < letters && y.codes[j] < letters) {
        const bool is_same = x.codes[i] == y.codes[j];
        ++compared, identical += is_same;
        stretch = std::max(stretch + (is_same ? -match_credit : 1), 0.0);
        worst = std::max(worst, stretch);
      }
      i += a <= b, j += b <= a;
    }
    found[k] = {double(identical) / std::max<size_t>(compared, 1), worst};
    worker.tick(x.length + y.length);
  });
  return found;
}

}  // namespace colinea
