#include "drivers/all_pairs.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/lcs.hpp"

namespace colinea {
namespace {

constexpr size_t kXsPerTask = 512;  // enough to pay for preparing the ys
// Past this length a block outgrows the cache, and one pair at a time is faster.
constexpr size_t kLongestInBlock = 4096;

// One vector of 16-bit scores.
size_t lanes(Target target) { return size_t{8} << target; }

// Sorts by length, so that the lanes of a block finish together, and compares each block of ys with
// the xs up to its end. compare(xs, x count, ys, y count, results, worker) is like a block kernel.
template <class Compare>
void fill_table(const Runtime& runtime, const std::vector<Sequence>& sequences, double* table,
                double cost_per_cell, Compare compare) {
  const size_t count = sequences.size();
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return sequences[a].length < sequences[b].length; });
  std::vector<Sequence> sorted;
  double residues = 0;
  for (const size_t index : order) {
    sorted.push_back(sequences[index]);
    residues += sequences[index].length;
  }

  struct Task {
    size_t x_first, x_count, y_first, y_count;
  };
  std::vector<Task> tasks;
  for (size_t end = count, block; end > 0; end -= block) {
    block = sorted[end - 1].length > kLongestInBlock ? 1 : std::min(lanes(runtime.target), end);
    for (size_t first = 0; first < end; first += kXsPerTask) {
      tasks.push_back({first, std::min(kXsPerTask, end - first), end - block, block});
    }
  }

  const double work = cost_per_cell * residues * residues / 2;
  parallel_for(runtime, tasks.size(), work, [&](size_t index, Worker& worker) {
    const Task& task = tasks[index];
    Buffer<int64_t> results(task.x_count * task.y_count);
    compare(&sorted[task.x_first], task.x_count, &sorted[task.y_first], task.y_count,
            results.data(), worker);
    for (size_t x = 0; x < task.x_count; ++x) {
      for (size_t y = 0; y < task.y_count; ++y) {
        if (task.x_first + x > task.y_first + y) continue;
        const size_t a = order[task.x_first + x], b = order[task.y_first + y];
        table[a * count + b] = table[b * count + a] = double(results[x * task.y_count + y]);
      }
    }
  });
}

// Whether the ys fill too little of a block's lanes to beat one pair at a time.
bool is_sparse_block(Target target, const Sequence* ys, size_t count) {
  size_t residues = 0;
  for (size_t k = 0; k < count; ++k) residues += ys[k].length;
  return 3 * residues <= lanes(target) * ys[count - 1].length;
}

}  // namespace

void all_scores(const Runtime& runtime, const Scoring& scoring, Mode mode,
                const std::vector<Sequence>& sequences, double* table) {
  const auto compare = [&](const Sequence* xs, size_t x_count, const Sequence* ys, size_t y_count,
                           int64_t* scores, Worker& worker) {
    if (!is_sparse_block(runtime.target, ys, y_count)) {
      return score_block[runtime.target](scoring, mode, xs, x_count, ys, y_count, scores, worker);
    }
    for (size_t x = 0; x < x_count; ++x) {
      for (size_t y = 0; y < y_count; ++y, ++scores) {
        if (xs + x > ys + y) continue;  // the table takes this pair the other way round
        *scores = score_pair[runtime.target](scoring, {xs[x], ys[y], mode}, nullptr, worker).score;
      }
    }
  };
  fill_table(runtime, sequences, table, 0.05, compare);
}

void all_lcs_lengths(const Runtime& runtime, size_t letters, const std::vector<Sequence>& sequences,
                     double* table) {
  fill_table(runtime, sequences, table, 0.01,
             [&](auto&&... arguments) { lcs_block[runtime.target](letters, arguments...); });
}

}  // namespace colinea
