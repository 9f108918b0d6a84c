#include "pairwise/all_pairs.hpp"

#include <algorithm>
#include <numeric>

#include "pairwise/kernels/lcs.hpp"

namespace colinea {
namespace {

constexpr double kCostPerScoreCell = 0.05, kCostPerLcsCell = 0.01;  // as parallel_for counts work
constexpr size_t kXsPerTask = 512;  // enough to pay for preparing the ys
// Past this length a block outgrows the cache, and one pair at a time is faster.
constexpr size_t kLongestInBlock = 4096;

// One vector of 16-bit scores.
size_t lanes(Target target) { return size_t{8} << target; }

// Some xs against some ys, as places in a list of sequences.
struct Task {
  size_t x_first, x_count, y_first, y_count;
};

// Covers each pair of the sorted sequences whose x is not after its y, the longest first.
// best_alone(ys, count) says for how many of a block's last ys it is not worth running the block.
template <class BestAlone>
std::vector<Task> plan_tasks(Target target, const std::vector<Sequence>& sorted,
                             BestAlone best_alone) {
  std::vector<Task> tasks;
  const auto add = [&](size_t x_first, size_t x_end, size_t y_first, size_t y_count) {
    for (; x_first < x_end; x_first += kXsPerTask) {
      tasks.push_back({x_first, std::min(kXsPerTask, x_end - x_first), y_first, y_count});
    }
  };
  for (size_t end = sorted.size(), block; end > 0; end -= block) {
    block = sorted[end - 1].length > kLongestInBlock ? 1 : std::min(lanes(target), end);
    // An x within the block needs only the ys from itself on.
    const size_t alone = best_alone(&sorted[end - block], block);
    const size_t block_xs = alone == block ? 0 : end - alone;
    add(0, block_xs, end - block, block);
    for (size_t y = end; y-- > end - alone;) add(block_xs, y + 1, y, 1);
  }
  return tasks;
}

// Sorts by length, so that the lanes of a block finish together.
// compare(xs, x count, ys, y count, results, worker) is like a block kernel.
template <class BestAlone, class Compare>
void fill_table(const Runtime& runtime, const std::vector<Sequence>& sequences, double* table,
                double cost_per_cell, BestAlone best_alone, Compare compare) {
  const size_t count = sequences.size();
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return sequences[a].length < sequences[b].length; });
  std::vector<Sequence> sorted;
  for (const size_t index : order) sorted.push_back(sequences[index]);

  const std::vector<Task> tasks = plan_tasks(runtime.target, sorted, best_alone);
  const double residues = total_length(sorted), work = cost_per_cell * residues * residues / 2;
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

// How many of the last ys an x meets sooner one at a time than in their block, which takes a step
// for each column of the longest.
size_t quicker_alone(Target target, const Sequence* ys, size_t count) {
  // The striped kernel's time for a vector, and for starting a row, in such steps.
  constexpr double kPerVector = 1.2, kPerRow = 8;
  double steps = 0;
  for (size_t alone = 0; alone < count; ++alone) {
    steps += kPerVector * ys[count - 1 - alone].length / lanes(target) + kPerRow;
    if (steps > ys[count - 1].length) return alone;
  }
  return count;
}

}  // namespace

void all_scores(const Runtime& runtime, const Scoring& scoring, Mode mode,
                const std::vector<Sequence>& sequences, double* table) {
  const Target target = runtime.target;
  fill_table(
      runtime, sequences, table, kCostPerScoreCell,
      [&](const Sequence* ys, size_t count) { return quicker_alone(target, ys, count); },
      [&](const Sequence* xs, size_t x_count, const Sequence* ys, size_t y_count, int64_t* scores,
          Worker& worker) {
        if (y_count == 1)
          return score_against[target](scoring, mode, xs, x_count, *ys, scores, worker);
        score_block[target](scoring, mode, xs, x_count, ys, y_count, scores, worker);
      });
}

void all_lcs_lengths(const Runtime& runtime, size_t letters, const std::vector<Sequence>& sequences,
                     double* table) {
  fill_table(
      runtime, sequences, table, kCostPerLcsCell, [](const Sequence*, size_t) { return 0; },
      [&](auto&&... arguments) { lcs_block[runtime.target](letters, arguments...); });
}

std::vector<int64_t> local_scores(const Runtime& runtime, const Scoring& scoring,
                                  const std::vector<Sequence>& sequences,
                                  const std::vector<Pair>& pairs) {
  double cells = 0;
  for (const auto [x, y] : pairs) cells += double(sequences[x].length) * sequences[y].length;
  std::vector<int64_t> scores(pairs.size());
  parallel_for(runtime, pairs.size(), kCostPerScoreCell * cells, [&](size_t k, Worker& worker) {
    score_against[runtime.target](scoring, Mode::kLocal, &sequences[pairs[k].x], 1,
                                  sequences[pairs[k].y], &scores[k], worker);
  });
  return scores;
}

void cross_scores(const Runtime& runtime, const Scoring& scoring, Mode mode,
                  const std::vector<Sequence>& xs, const std::vector<Sequence>& ys,
                  int64_t* scores) {
  const double work = kCostPerScoreCell * total_length(xs) * total_length(ys);
  std::vector<Sequence> sorted = ys;
  std::sort(sorted.begin(), sorted.end(), [](auto a, auto b) { return a.length < b.length; });
  if (ys.size() && quicker_alone(runtime.target, sorted.data(), ys.size()) == ys.size()) {
    return parallel_for(runtime, ys.size(), work, [&](size_t y, Worker& worker) {
      std::vector<int64_t> column(xs.size());
      score_against[runtime.target](scoring, mode, xs.data(), xs.size(), ys[y], column.data(),
                                    worker);
      for (size_t x = 0; x < xs.size(); ++x) scores[x * ys.size() + y] = column[x];
    });
  }
  // Each slice of the xs prepares the ys anew, so there are no more slices than threads.
  const size_t slices = std::min(runtime.threads_for(work), xs.size());
  parallel_for(runtime, slices, work, [&](size_t slice, Worker& worker) {
    const size_t first = xs.size() * slice / slices, last = xs.size() * (slice + 1) / slices;
    score_block[runtime.target](scoring, mode, &xs[first], last - first, ys.data(), ys.size(),
                                scores + first * ys.size(), worker);
  });
}

}  // namespace colinea
