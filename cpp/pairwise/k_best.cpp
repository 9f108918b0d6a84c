// One pass finds the best score of each state in each cell. Any path is then the best path with
// some detours, each of which loses a known amount. Tracing back from a path's last detour shows
// every path with one more, so a heap of these yields all paths in order, and each once (Eppstein
// 1998).
#include "pairwise/k_best.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <queue>

namespace colinea {
namespace {

constexpr double kImpossible = -std::numeric_limits<double>::infinity();
constexpr Step kSteps[] = {kBoth, kOnlyX, kOnlyY};
using ByStep = std::array<double, 3>;

COLINEA_INLINE ByStep plus(const ByStep& scores, const double* more) {
  return {scores[0] + more[0], scores[1] + more[1], scores[2] + more[2]};
}

COLINEA_INLINE double best_of(const ByStep& scores) {
  return std::max(std::max(scores[kBoth], scores[kOnlyX]), scores[kOnlyY]);
}

class PathRanker {
 public:
  PathRanker(const StepProfile& profile, const Sequence& sequence, bool free_ends, Worker& worker)
      : profile_(profile),
        sequence_(sequence),
        free_ends_(free_ends),
        stride_(sequence.length + 1),
        best_(worker.scratch<ByStep>((profile.length + 1) * stride_)),
        worker_(worker) {
    for (size_t i = 0; i <= profile.length; ++i) {
      // Only cells on an edge can lack a step, or have a free gap.
      const bool is_edge = i == 0 || i == profile.length;
      fill_cell(i, 0);
      if (!is_edge) fill_inside(i);
      for (size_t j = is_edge ? 1 : sequence.length; j < stride_; ++j) fill_cell(i, j);
      worker.tick(2 * stride_);
    }
  }

  std::vector<RankedPath> rank(size_t count) {
    const ByStep& ends = best_[profile_.length * stride_ + sequence_.length];
    for (const Step step : kSteps)
      offer({ends[step], 0, 0, profile_.length, sequence_.length, step});
    while (ranked_.size() < count && !detours_.empty()) {
      const Detour detour = detours_.top();
      detours_.pop();
      ranked_.push_back({detour.score, follow(detour, count)});
    }
    for (RankedPath& ranked : ranked_) std::reverse(ranked.path.begin(), ranked.path.end());
    return std::move(ranked_);
  }

 private:
  // Shares the last `shared` steps of a ranked path, and reaches cell (i, j) by `step`.
  struct Detour {
    double score;
    size_t parent, shared, i, j;
    Step step;
    size_t order = 0;  // settles ties

    bool operator<(const Detour& other) const {
      return score != other.score ? score < other.score : order > other.order;
    }
  };

  // Of the column before junction i, by the step before.
  COLINEA_INLINE ByStep match_scores(size_t i, size_t letter) const {
    const StepScores& steps = profile_.steps[i];
    const double score = profile_.scores[(i - 1) * profile_.letters + letter];
    const double* scale = steps.match_scale;
    return plus({scale[0] * score, scale[1] * score, scale[2] * score}, steps.match);
  }

  // The best scores with which `step` reaches cell (i, j), by the step before it.
  COLINEA_INLINE ByStep arrivals(size_t i, size_t j, Step step) const {
    const ByStep& before = best_[(i - (step != kOnlyY)) * stride_ + j - (step != kOnlyX)];
    if (step == kBoth) return plus(before, match_scores(i, sequence_.codes[j - 1]).data());
    const bool is_inside = step == kOnlyX ? j && j < sequence_.length : i && i < profile_.length;
    if (free_ends_ && !is_inside) return before;
    return plus(before, step == kOnlyX ? profile_.steps[i].deletion : profile_.steps[i].insertion);
  }

  void fill_cell(size_t i, size_t j) {
    ByStep& cell = best_[i * stride_ + j];
    cell = {i || j ? kImpossible : 0, kImpossible, kImpossible};
    if (i && j) cell[kBoth] = best_of(arrivals(i, j, kBoth));
    if (i) cell[kOnlyX] = best_of(arrivals(i, j, kOnlyX));
    if (j) cell[kOnlyY] = best_of(arrivals(i, j, kOnlyY));
  }

  // As fill_cell for all but the ends of row i, with what the row shares worked out once.
  void fill_inside(size_t i) {
    const StepScores steps = profile_.steps[i];
    ByStep matches[256];
    for (size_t letter = 0; letter < std::min<size_t>(profile_.letters, 256); ++letter) {
      matches[letter] = match_scores(i, letter);
    }
    ByStep* row = best_ + i * stride_;
    const ByStep* above = row - stride_;
    const uint8_t* codes = sequence_.codes;
    ByStep cell = row[0];
    for (size_t j = 1, end = sequence_.length; j < end; ++j) {
      row[j] =
          cell = {best_of(plus(above[j - 1], matches[codes[j - 1]].data())),
                  best_of(plus(above[j], steps.deletion)), best_of(plus(cell, steps.insertion))};
    }
  }

  void offer(Detour detour) {
    detour.order = offered_++;
    if (detour.score > kImpossible) detours_.push(detour);
  }

  // Returns the steps last first. Offers only the detours that could still be among `count`.
  Path follow(const Detour& detour, size_t count) {
    Path reversed(detour.shared);
    if (detour.shared)
      std::copy_n(ranked_[detour.parent].path.data(), detour.shared, reversed.data());
    std::vector<Detour> found;
    Step step = detour.step;
    for (size_t i = detour.i, j = detour.j; i || j;) {
      reversed.push_back(step);
      const ByStep scores = arrivals(i, j, step);
      i -= step != kOnlyY, j -= step != kOnlyX;
      step = Step(std::max_element(scores.begin(), scores.end()) - scores.begin());
      for (const Step other : kSteps) {
        if (other == step) continue;
        found.push_back({detour.score - (scores[step] - scores[other]), ranked_.size(),
                         reversed.size(), i, j, other, found.size()});
      }
    }
    const auto kept = found.begin() + std::min(found.size(), count - ranked_.size() - 1);
    std::partial_sort(found.begin(), kept, found.end(), [](auto& a, auto& b) { return b < a; });
    std::for_each(found.begin(), kept, [&](const Detour& next) { offer(next); });
    worker_.tick(50 * reversed.size());
    return reversed;
  }

  const StepProfile profile_;
  const Sequence sequence_;
  const bool free_ends_;
  const size_t stride_;
  ByStep* const best_;
  Worker& worker_;
  std::priority_queue<Detour> detours_;
  size_t offered_ = 0;
  std::vector<RankedPath> ranked_;
};

}  // namespace

std::vector<RankedPath> k_best_paths(const StepProfile& profile, const Sequence& sequence,
                                     bool free_ends, size_t count, Worker& worker) {
  return PathRanker(profile, sequence, free_ends, worker).rank(count);
}

}  // namespace colinea
