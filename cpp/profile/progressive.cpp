#include "profile/progressive.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <numeric>

#include "profile/profile_matching.hpp"

namespace colinea {
namespace {

constexpr size_t kNoParent = SIZE_MAX;

// Columns that stay side by side in the parent. Few are needed, however wide the alignment is.
struct Run {
  int32_t place, length;
};

std::vector<Run> runs_of(const std::vector<int32_t>& places) {
  std::vector<Run> runs;
  for (size_t first = 0, last = 1; first < places.size(); first = last++) {
    while (last < places.size() && places[last] == places[last - 1] + 1) ++last;
    runs.push_back({places[first], int32_t(last - first)});
  }
  return runs;
}

struct Node {
  size_t parent = kNoParent;
  size_t leaves = 1;
  std::atomic<int> unfinished_children{0};
  std::unique_ptr<LetterProfile> profile;  // until the parent is made
  std::vector<Run> runs;
};

class Forest {
 public:
  Forest(const Runtime& runtime, const LetterScoring& scoring,
         const std::vector<Sequence>& sequences, const std::vector<Join>& joins)
      : runtime_(runtime),
        scoring_(scoring),
        sequences_(sequences),
        joins_(joins),
        widths_(sequences.size() + joins.size()),
        nodes_(widths_.size()) {
    for (size_t leaf = 0; leaf < sequences.size(); ++leaf) widths_[leaf] = sequences[leaf].length;
    for (size_t node = sequences.size(); node < nodes_.size(); ++node) {
      nodes_[node].leaves = 0;
      for (const size_t child : children(node)) {
        nodes_[child].parent = node;
        nodes_[node].leaves += nodes_[child].leaves;
        nodes_[node].unfinished_children += !is_leaf(child);
      }
    }
  }

  // Each task starts at a join of two leaves, and climbs for as long as it is the last to arrive.
  void merge() {
    std::vector<size_t> starts;
    double work = 0;
    walk_down([&](size_t node) {
      if (is_leaf(node)) {
        work += 200.0 * widths_[node];
      } else if (nodes_[node].unfinished_children == 0) {
        starts.push_back(node);
      }
    });
    // Larger subtrees first, so that few finished profiles wait at any time.
    std::reverse(starts.begin(), starts.end());
    parallel_for(runtime_, starts.size(), work, [&](size_t task, Worker& worker) {
      size_t node = starts[task];
      do {
        make(node, worker);
        node = nodes_[node].parent;
      } while (node != kNoParent && --nodes_[node].unfinished_children == 0);
    });
  }

  // Hands final column numbers down, so that no residue is renumbered twice.
  void lay_out(int32_t* columns) {
    std::vector<int32_t*> rows;
    for (const Sequence& sequence : sequences_)
      rows.push_back((columns += sequence.length) - sequence.length);
    std::vector<Buffer<int32_t>> final(nodes_.size());
    parallel_for(runtime_, 1, 0, [&](size_t, Worker& worker) {
      walk_down([&](size_t node) {
        const auto place_of = [&](size_t node) {
          return is_leaf(node) ? rows[node] : final[node].reset(widths_[node]);
        };
        if (nodes_[node].parent == kNoParent) {
          int32_t* own = place_of(node);
          std::iota(own, own + widths_[node], 0);
        }
        if (is_leaf(node)) return;
        const Buffer<int32_t> own = std::move(final[node]);
        for (const size_t child : children(node)) {
          int32_t* next = place_of(child);
          for (const Run& run : nodes_[child].runs)
            next = std::copy_n(&own[run.place], run.length, next);
        }
        worker.tick(own.size());
      });
    });
  }

 private:
  bool is_leaf(size_t node) const { return node < sequences_.size(); }

  // The one with fewer leaves first.
  Join children(size_t node) const {
    const auto [a, b] = joins_[node - sequences_.size()];
    return nodes_[b].leaves < nodes_[a].leaves ? Join{b, a} : Join{a, b};
  }

  // Depth first, parents before children, and the smaller child before the larger.
  template <class Visit>
  void walk_down(Visit visit) const {
    std::vector<size_t> pending;
    for (size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].parent == kNoParent) pending.push_back(node);
    }
    while (!pending.empty()) {
      const size_t node = pending.back();
      pending.pop_back();
      visit(node);
      if (is_leaf(node)) continue;
      const auto [smaller, larger] = children(node);
      pending.insert(pending.end(), {larger, smaller});
    }
  }

  LetterProfile take_profile(size_t node) {
    if (is_leaf(node)) return profile_of_sequence(scoring_, sequences_[node]);
    const auto owned = std::move(nodes_[node].profile);
    return std::move(*owned);
  }

  void make(size_t node, Worker& worker) {
    const auto [smaller, larger] = children(node);
    const LetterProfile x = take_profile(smaller), y = take_profile(larger);
    worker.tick(x.length() + y.length());
    const Cells matches = match_profiles(runtime_.target, scoring_, x, y, false, worker);
    const ColumnMerge merge = merge_by_chain(matches, x.width, y.width);
    nodes_[smaller].runs = runs_of(merge.x);
    nodes_[larger].runs = runs_of(merge.y);
    widths_[node] = merge.width;
    if (nodes_[node].parent == kNoParent) return;
    worker.tick(merge.width);
    nodes_[node].profile = std::make_unique<LetterProfile>(join_profiles(scoring_, x, y, merge));
    nodes_[node].profile->weight = std::pow(double(nodes_[node].leaves), scoring_.weight_power);
    worker.tick(merge.width);
  }

  const Runtime& runtime_;
  const LetterScoring& scoring_;
  const std::vector<Sequence>& sequences_;
  const std::vector<Join>& joins_;
  std::vector<size_t> widths_;
  std::vector<Node> nodes_;
};

}  // namespace

void merge_up(const Runtime& runtime, const LetterScoring& scoring,
              const std::vector<Sequence>& sequences, const std::vector<Join>& joins,
              int32_t* columns) {
  Forest forest(runtime, scoring, sequences, joins);
  forest.merge();
  forest.lay_out(columns);
}

}  // namespace colinea
