#include "posterior/tiles.hpp"

#include <algorithm>
#include <cmath>

namespace colinea {
namespace {

struct Point {
  size_t x, y;
  bool operator==(const Point& other) const { return x == other.x && y == other.y; }
};

// The cells from `first` up to `end`. A fixed corner is a match that every path takes.
struct Rectangle {
  size_t rows() const { return end.x - first.x; }
  size_t columns() const { return end.y - first.y; }

  Point first, end;
  bool has_fixed_start, has_fixed_end;
};

// Points on the guide's path from corner to corner, each after `step` more residues of both
// sequences. A long gap so lies within one step, unless that would pass `most_cells`.
std::vector<Point> points_on_guide(const int32_t* x, const int32_t* y, const Rectangle& area,
                                   size_t step, size_t most_cells) {
  std::vector<Point> points{area.first};
  for (Point at = area.first; !(at == area.end);) {
    const size_t rows = at.x - points.back().x, columns = at.y - points.back().y;
    if (std::min(rows, columns) >= step || (rows + step) * (columns + step) > most_cells) {
      points.push_back(at);
    }
    const bool has_x = at.x < area.end.x, has_y = at.y < area.end.y;
    const bool takes_x = has_x && (!has_y || x[at.x] <= y[at.y]);
    const bool takes_y = has_y && (!has_x || y[at.y] <= x[at.x]);
    at.x += takes_x, at.y += takes_y;
  }
  points.push_back(area.end);
  return points;
}

// Residues `first` to `end` - 1, with their weights in `weights`. At a free cut, paths start and
// end as they would at the sequence's own end.
WeightedSequence stretch(const WeightedSequence& whole, size_t depth, size_t first, size_t end,
                         const Rectangle& tile, Buffer<ResidueWeights>& weights) {
  const size_t length = end - first;
  weights.reset(length);
  for (size_t k = 0; k < length; ++k) {
    weights[k] = whole.weights[first + k];
    weights[k].begin = tile.has_fixed_start ? k == 0 : whole.weights[k].begin;
    weights[k].end =
        tile.has_fixed_end ? k + 1 == length : whole.weights[whole.length - length + k].end;
  }
  return {whole.codes + first, whole.features + first * depth, weights.data(), length};
}

// The cells in a tile, as that tile numbers them.
Cells cut_out(const Cells& cells, const Rectangle& tile) {
  const Point first = tile.first, end = tile.end;
  const Cell* cell = std::partition_point(cells.begin(), cells.end(),
                                          [&](const Cell& each) { return each.row < first.x; });
  Cells within;
  for (; cell != cells.end() && cell->row < end.x; ++cell) {
    if (cell->column < first.y || cell->column >= end.y) continue;
    within.push_back(
        {uint32_t(cell->row - first.x), uint32_t(cell->column - first.y), cell->value});
  }
  return within;
}

class TiledPair {
 public:
  TiledPair(Target target, const Automaton& automaton, const GuidedSequence& x,
            const GuidedSequence& y, const Tiling& tiling, Worker& worker)
      : target_(target), automaton_(automaton), x_(x), y_(y), tiling_(tiling), worker_(worker) {}

  Posterior solve(const std::vector<Run>& runs) {
    cells_.room_for(2 * x_.sequence.length);
    Rectangle area{{0, 0}, {}, false, true};
    for (const Run& run : runs) {
      area.end = {run.x + 1, run.y + 1};
      cover(area);
      for (uint32_t k = 1; k + 1 < run.length; ++k) cells_.push_back({run.x + k, run.y + k, 1});
      area.first = {run.x + run.length - 1, run.y + run.length - 1};
      area.has_fixed_start = true;
    }
    area.end = {x_.sequence.length, y_.sequence.length};
    area.has_fixed_end = false;
    cover(area);
    return {cells_.copy(), {}, has_failed_ ? NAN : 0};
  }

 private:
  void cover(const Rectangle& area) {
    if (!tiling_.follows_guide(area.rows(), area.columns())) {
      const double whole = double(x_.sequence.length) * y_.sequence.length;
      return fill(area, area.first.x, area.end.x, double(area.rows()) * area.columns() / whole);
    }
    constexpr size_t kLargestStep = size_t{1} << 22;  // cells
    const size_t side = tiling_.side, margin = side / 4;
    const std::vector<Point> points = points_on_guide(x_.columns, y_.columns, area, side / 2,
                                                      std::max(kLargestStep, side * side));
    for (size_t k = 0; k + 1 < points.size(); ++k) {
      const Point from = points[k], to = points[k + 1];
      if (from.x == to.x) continue;
      const Point first{std::max(from.x, area.first.x + margin) - margin,
                        std::max(from.y, area.first.y + margin) - margin};
      const Point end{std::min(to.x + margin, area.end.x), std::min(to.y + margin, area.end.y)};
      fill({first, end, area.has_fixed_start && first == area.first,
            area.has_fixed_end && end == area.end},
           from.x, to.x, 1);
    }
  }

  // Keeps the rows from `first_row` up to `end_row`. The tile has this share of the jumps' weight.
  void fill(const Rectangle& tile, size_t first_row, size_t end_row, double jump_share) {
    const size_t depth = automaton_.depth;
    WeightedSequence rows = stretch(x_.sequence, depth, tile.first.x, tile.end.x, tile, x_weights_);
    const auto columns = stretch(y_.sequence, depth, tile.first.y, tile.end.y, tile, y_weights_);
    Cells priors;
    if (x_.sequence.priors) rows.priors = &(priors = cut_out(*x_.sequence.priors, tile));
    Automaton automaton = automaton_;
    automaton.jump *= float(jump_share);
    forward_backward[target_](automaton, &rows, 1, columns, &found_, worker_);
    if ((has_failed_ |= std::isnan(found_.log_total))) return;
    Cell* next = cells_.room_for(found_.cells.size());
    for (const auto [row, column, value] : found_.cells) {
      *next = {uint32_t(tile.first.x + row), uint32_t(tile.first.y + column), value};
      next += next->row >= first_row && next->row < end_row;
    }
    cells_.set_end(next);
  }

  const Target target_;
  const Automaton& automaton_;
  const GuidedSequence &x_, &y_;
  const Tiling& tiling_;
  Worker& worker_;
  Buffer<ResidueWeights> x_weights_, y_weights_;
  Posterior found_;
  Cells cells_;
  bool has_failed_ = false;
};

}  // namespace

Posterior tiled_posterior(Target target, const Automaton& automaton, const GuidedSequence& x,
                          const GuidedSequence& y, const std::vector<Run>& runs,
                          const Tiling& tiling, Worker& worker) {
  return TiledPair(target, automaton, x, y, tiling, worker).solve(runs);
}

}  // namespace colinea
