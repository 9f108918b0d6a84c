#include "pairwise/myers_miller.hpp"

#include <algorithm>
#include <vector>

namespace colinea {
namespace {

constexpr double kCostPerCell = 0.2;

// The residues from `first` up to `last` of one sequence.
struct Range {
  size_t first, last;
  size_t size() const { return last - first; }
};

// A rectangle of the DP matrix that the path crosses from corner to corner.
struct Piece {
  Range x, y;
  bool gap_before = false, gap_after = false;  // as PairProblem's continues_gap_before and _after
  double cells() const { return double(x.size()) * y.size(); }
};

class TwoWaySequence {
 public:
  explicit TwoWaySequence(Sequence sequence)
      : codes_(sequence.codes), reversed_(sequence.codes, sequence.codes + sequence.length) {
    std::reverse(reversed_.begin(), reversed_.end());
  }
  Sequence forward(Range range) const { return {codes_ + range.first, range.size()}; }
  Sequence backward(Range range) const {
    return {reversed_.data() + reversed_.size() - range.last, range.size()};
  }

 private:
  const uint8_t* codes_;
  std::vector<uint8_t> reversed_;
};

class LinearSpaceAligner {
 public:
  LinearSpaceAligner(const Runtime& runtime, const Scoring& scoring, const PairProblem& problem,
                     size_t most_cells)
      : runtime_(runtime),
        scoring_(scoring),
        problem_(problem),
        most_cells_(most_cells),
        x_(problem.x),
        y_(problem.y) {}

  Traceback align() {
    const Piece whole = find_ends();
    std::vector<Piece> pieces{whole};
    while (
        std::any_of(pieces.begin(), pieces.end(), [&](auto& piece) { return is_large(piece); })) {
      pieces = halve(pieces);
    }
    Path path = trace(pieces);
    const Optimum optimum{score(path, whole), whole.x.last, whole.y.last};
    return {optimum, whole.x.first, whole.y.first, std::move(path)};
  }

 private:
  bool is_large(const Piece& piece) const {
    return piece.cells() > most_cells_ && piece.x.size() > 1;
  }

  static double work(const std::vector<Piece>& pieces) {
    double cells = 0;
    for (const Piece& piece : pieces) cells += piece.cells();
    return kCostPerCell * cells;
  }

  // One pass finds where the best alignment ends, and one backwards from there finds its start.
  // The end is the first optimum, so no other local optimum lies within the second pass.
  Piece find_ends() const {
    if (problem_.mode == Mode::kGlobal) return {{0, problem_.x.length}, {0, problem_.y.length}};
    return run_alone(runtime_, [&](Worker& worker) {
      const Optimum end = score_pair[runtime_.target](scoring_, problem_, nullptr, worker);
      const PairProblem reversed{x_.backward({0, end.x_end}), y_.backward({0, end.y_end}),
                                 problem_.mode, problem_.mode == Mode::kSemiGlobal};
      const Optimum extent = score_pair[runtime_.target](scoring_, reversed, nullptr, worker);
      return Piece{{end.x_end - extent.x_end, end.x_end}, {end.y_end - extent.y_end, end.y_end}};
    });
  }

  static size_t middle(const Piece& piece) { return piece.x.first + piece.x.size() / 2; }

  std::vector<Piece> halve(const std::vector<Piece>& pieces) const {
    std::vector<LastRow> rows(2 * pieces.size());
    parallel_for(runtime_, rows.size(), work(pieces), [&](size_t task, Worker& worker) {
      const Piece& piece = pieces[task / 2];
      if (!is_large(piece)) return;
      const PairProblem upper{x_.forward({piece.x.first, middle(piece)}), y_.forward(piece.y),
                              Mode::kGlobal, false, piece.gap_before};
      const PairProblem lower{x_.backward({middle(piece), piece.x.last}), y_.backward(piece.y),
                              Mode::kGlobal, false, piece.gap_after};
      score_pair[runtime_.target](scoring_, task % 2 ? lower : upper, &rows[task], worker);
    });
    std::vector<Piece> halves;
    for (size_t k = 0; k < pieces.size(); ++k) {
      if (is_large(pieces[k])) {
        cut(pieces[k], rows[2 * k], rows[2 * k + 1], halves);
      } else {
        halves.push_back(pieces[k]);
      }
    }
    return halves;
  }

  // Cuts where the best path crosses the middle row. A gap that spans it was opened in both halves,
  // so is refunded once; its two middle residues become a piece of their own.
  void cut(const Piece& piece, const LastRow& upper, const LastRow& lower,
           std::vector<Piece>& halves) const {
    const size_t width = piece.y.size(), row = middle(piece);
    int64_t best = INT64_MIN;
    size_t column = 0;
    bool in_gap = false;
    for (size_t j = 0; j <= width; ++j) {
      const int64_t between = upper.best[j] + lower.best[width - j];
      const int64_t within =
          upper.in_gap[j] + lower.in_gap[width - j] + scoring_.open - scoring_.extend;
      if (std::max(between, within) <= best) continue;
      best = std::max(between, within);
      column = piece.y.first + j;
      in_gap = within > between;
    }
    halves.push_back(
        {{piece.x.first, row - in_gap}, {piece.y.first, column}, piece.gap_before, in_gap});
    if (in_gap) halves.push_back({{row - 1, row + 1}, {column, column}, true, true});
    halves.push_back(
        {{row + in_gap, piece.x.last}, {column, piece.y.last}, in_gap, piece.gap_after});
  }

  Path trace(const std::vector<Piece>& pieces) const {
    std::vector<Path> paths(pieces.size());
    parallel_for(runtime_, pieces.size(), work(pieces), [&](size_t k, Worker& worker) {
      const Piece& piece = pieces[k];
      const PairProblem problem{x_.forward(piece.x), y_.forward(piece.y), Mode::kGlobal, false,
                                piece.gap_before,    piece.gap_after};
      paths[k] = trace_pair[runtime_.target](scoring_, problem, worker).path;
    });
    Path path;
    for (const Path& part : paths) path.append(part);
    return path;
  }

  int64_t score(const Path& path, const Piece& piece) const {
    const uint8_t *x = x_.forward(piece.x).codes, *y = y_.forward(piece.y).codes;
    int64_t total = 0;
    Step previous = kBoth;
    for (const Step step : path) {
      if (step == kBoth) {
        total += scoring_.matrix[*x * scoring_.letters + *y];
      } else {
        total -= step == previous ? scoring_.extend : scoring_.open;
      }
      x += step != kOnlyY;
      y += step != kOnlyX;
      previous = step;
    }
    return total;
  }

  const Runtime& runtime_;
  const Scoring& scoring_;
  const PairProblem& problem_;
  const size_t most_cells_;
  const TwoWaySequence x_, y_;
};

}  // namespace

Traceback align_pair(const Runtime& runtime, const Scoring& scoring, const PairProblem& problem,
                     size_t most_cells) {
  if (double(problem.x.length) * problem.y.length > most_cells) {
    return LinearSpaceAligner(runtime, scoring, problem, most_cells).align();
  }
  return run_alone(runtime, [&](Worker& worker) {
    return trace_pair[runtime.target](scoring, problem, worker);
  });
}

}  // namespace colinea
