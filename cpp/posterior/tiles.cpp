#include "posterior/tiles.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace colinea {
namespace {

struct Point {
  size_t x, y;
};

// Points on the guide's path from corner to corner, each after `step` more residues of both
// sequences. A long gap so lies within one step, unless that would pass `most_cells`.
std::vector<Point> points_on_guide(const GuidedSequence& x, const GuidedSequence& y, size_t step,
                                   size_t most_cells) {
  const Point corner{x.sequence.length, y.sequence.length};
  std::vector<Point> points{{0, 0}};
  for (Point at{0, 0}; at.x < corner.x || at.y < corner.y;) {
    const size_t rows = at.x - points.back().x, columns = at.y - points.back().y;
    if (std::min(rows, columns) >= step || (rows + step) * (columns + step) > most_cells) {
      points.push_back(at);
    }
    const bool has_x = at.x < corner.x, has_y = at.y < corner.y;
    const bool takes_x = has_x && (!has_y || x.columns[at.x] <= y.columns[at.y]);
    const bool takes_y = has_y && (!has_x || y.columns[at.y] <= x.columns[at.x]);
    at.x += takes_x, at.y += takes_y;
  }
  points.push_back(corner);
  return points;
}

// Residues `first` to `end` - 1. Where that cuts the sequence, paths start and end at the cut as
// they would at the sequence's own end.
class Stretch {
 public:
  Stretch(const WeightedSequence& whole, size_t depth, size_t first, size_t end)
      : weights_(whole.weights + first, whole.weights + end),
        sequence{whole.codes + first, whole.features + first * depth, weights_.data(),
                 end - first} {
    for (size_t k = 0; k < weights_.size(); ++k) {
      weights_[k].begin = whole.weights[k].begin;
      weights_[k].end = whole.weights[whole.length - weights_.size() + k].end;
    }
  }

 private:
  std::vector<ResidueWeights> weights_;

 public:
  WeightedSequence sequence;
};

// The cells from `first` on in a tile of this size, as that tile numbers them.
Cells cut_out(const Cells& cells, Point first, size_t rows, size_t columns) {
  const Cell* cell = std::partition_point(cells.begin(), cells.end(),
                                          [&](const Cell& each) { return each.row < first.x; });
  Cells within;
  for (; cell != cells.end() && cell->row < first.x + rows; ++cell) {
    if (cell->column < first.y || cell->column >= first.y + columns) continue;
    within.push_back(
        {uint32_t(cell->row - first.x), uint32_t(cell->column - first.y), cell->value});
  }
  return within;
}

}  // namespace

Posterior tiled_posterior(Target target, const Automaton& automaton, const GuidedSequence& x,
                          const GuidedSequence& y, size_t side, Worker& worker) {
  constexpr size_t kLargestStep = size_t{1} << 22;  // cells
  const size_t margin = side / 4;
  const std::vector<Point> points =
      points_on_guide(x, y, side / 2, std::max(kLargestStep, side * side));
  Posterior whole{{}, {}, 0};
  for (size_t k = 0; k + 1 < points.size(); ++k) {
    const Point from = points[k], to = points[k + 1];
    if (from.x == to.x) continue;
    const Point first{from.x - std::min(from.x, margin), from.y - std::min(from.y, margin)};
    Stretch rows(x.sequence, automaton.depth, first.x, std::min(to.x + margin, x.sequence.length));
    const Stretch columns(y.sequence, automaton.depth, first.y,
                          std::min(to.y + margin, y.sequence.length));
    Cells priors;
    if (x.sequence.priors) {
      priors = cut_out(*x.sequence.priors, first, rows.sequence.length, columns.sequence.length);
      rows.sequence.priors = &priors;
    }
    Posterior tile;
    forward_backward[target](automaton, &rows.sequence, 1, columns.sequence, &tile, worker);
    if (std::isnan(tile.log_total)) return tile;
    for (const auto [row, column, value] : tile.cells) {
      if (first.x + row < from.x || first.x + row >= to.x) continue;
      whole.cells.push_back({uint32_t(first.x + row), uint32_t(first.y + column), value});
    }
  }
  whole.cells = whole.cells.copy();
  return whole;
}

}  // namespace colinea
