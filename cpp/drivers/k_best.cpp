// One pass finds the best score of each state in each cell. Any path is then the best path with
// some detours, each of which loses a known amount. Tracing back from a path's last detour shows
// every path with one more, so a heap of these yields all paths in order, and each once (Eppstein
// 1998).
#include "drivers/k_best.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <queue>

namespace colinea {
namespace {

constexpr double kImpossible = -std::numeric_limits<double>::infinity();
constexpr Step kSteps[] = {kBoth, kOnlyX, kOnlyY};
using ByStep = std::array<double, 3>;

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
      for (size_t j = 0; j < stride_; ++j) {
        best_[i * stride_ + j] = {i && j   ? best_arrival(i, j, kBoth)
                                  : i || j ? kImpossible
                                           : 0,
                                  i ? best_arrival(i, j, kOnlyX) : kImpossible,
                                  j ? best_arrival(i, j, kOnlyY) : kImpossible};
      }
      worker.tick(4 * stride_);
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

  // The best scores with which `step` reaches cell (i, j), by the step before it.
  COLINEA_INLINE ByStep arrivals(size_t i, size_t j, Step step) const {
    const StepScores& steps = profile_.steps[i];
    ByStep scores = best_[(i - (step != kOnlyY)) * stride_ + j - (step != kOnlyX)];
    if (step == kBoth) {
      const double score = profile_.scores[(i - 1) * profile_.letters + sequence_.codes[j - 1]];
      for (const Step from : kSteps) {
        scores[from] += steps.match_scale[from] * score + steps.match[from];
      }
    } else if (!free_ends_ ||
               (step == kOnlyX ? j && j < sequence_.length : i && i < profile_.length)) {
      const double* gap = step == kOnlyX ? steps.deletion : steps.insertion;
      for (const Step from : kSteps) scores[from] += gap[from];
    }
    return scores;
  }

  COLINEA_INLINE double best_arrival(size_t i, size_t j, Step step) const {
    const ByStep scores = arrivals(i, j, step);
    return std::max(std::max(scores[kBoth], scores[kOnlyX]), scores[kOnlyY]);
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
