// The posterior of a match is shared among the ways of arriving at it, in proportion to their
// forward weights. Both ends of a likely step are likely cells, so the sparse ones suffice.
#include "posterior/expected_counts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace colinea {
namespace {

using Weight = long double;  // forward weights outgrow a double

// The earlier matches of one row or column, as the starts of gaps.
class GapStarts {
 public:
  // Each weighs extend^(steps since then) and, in `extended`, that times the steps.
  void advance_to(size_t position, const std::vector<double>* powers) {
    const size_t steps = position - position_;
    for (size_t c = 0; c < kGapClasses; ++c) {
      extended[c] = (extended[c] + steps * weight[c]) * powers[c][steps];
      weight[c] *= powers[c][steps];
    }
    position_ = position;
  }

  void add(size_t position, Weight match, const std::vector<double>* powers) {
    advance_to(position, powers);
    for (Weight& sum : weight) sum += match;
  }

  Weight weight[kGapClasses] = {}, extended[kGapClasses] = {};

 private:
  size_t position_ = 0;
};

struct Match {
  size_t column;
  float posterior;
  Weight forward;
};

}  // namespace

void add_expected_counts(const Automaton& automaton, const WeightedSequence& x,
                         const WeightedSequence& y, const Posterior& posterior,
                         ResidueWeights* x_counts, ResidueWeights* y_counts, double* extensions) {
  std::vector<double> powers[kGapClasses];
  for (size_t c = 0; c < kGapClasses; ++c) {
    powers[c].assign(std::max(x.length, y.length), 1);
    for (size_t k = 1; k < powers[c].size(); ++k)
      powers[c][k] = powers[c][k - 1] * automaton.extend[c];
  }
  const Weight total = std::exp(Weight(posterior.log_total));
  std::vector<GapStarts> columns(y.length);  // of the rows before the last
  std::vector<Match> above, row;
  for (size_t i = 0, k = 0; i < x.length; ++i) {
    for (row.clear(); k < posterior.cells.size() && posterior.cells[k].row == i; ++k) {
      const auto [fraction, exponent] = posterior.forward[k];
      row.push_back({posterior.cells[k].column, posterior.cells[k].value,
                     std::ldexp(Weight(fraction), exponent)});
    }
    std::sort(row.begin(), row.end(), [](auto& a, auto& b) { return a.column < b.column; });

    GapStarts along;
    auto next = above.begin();
    for (const auto& [j, probability, forward] : row) {
      for (; next != above.end() && next->column + 2 <= j; ++next)
        along.add(next->column, next->forward, powers);
      GapStarts down;
      if (j >= 2) along.advance_to(j - 2, powers);
      if (i >= 2 && j >= 1) (down = columns[j - 1]).advance_to(i - 2, powers);
      const ResidueWeights &x_before = x.weights[i - (i > 0)], &y_before = y.weights[j - (j > 0)];
      const bool may_begin = automaton.local || i == 0 || j == 0;
      const Weight begin = may_begin ? Weight(x.weights[i].begin) * y.weights[j].begin : 0;
      Weight arriving = begin + (next != above.end() && next->column + 1 == j ? next->forward : 0);
      for (size_t c = 0; c < kGapClasses; ++c) {
        arriving += x_before.open[c] * along.weight[c] + y_before.open[c] * down.weight[c];
      }
      if (!(arriving > 0)) continue;

      const Weight share = probability / arriving;
      for (size_t c = 0; c < kGapClasses; ++c) {
        x_counts[i - (i > 0)].open[c] += float(share * x_before.open[c] * along.weight[c]);
        y_counts[j - (j > 0)].open[c] += float(share * y_before.open[c] * down.weight[c]);
        extensions[c] += double(
            share * (x_before.open[c] * along.extended[c] + y_before.open[c] * down.extended[c]));
      }
      const bool may_end = automaton.local || i + 1 == x.length || j + 1 == y.length;
      const float ends = may_end ? float(forward / total) * x.weights[i].end * y.weights[j].end : 0;
      for (ResidueWeights* counts : {x_counts + i, y_counts + j}) {
        counts->begin += float(share * begin);
        counts->end += ends;
      }
    }
    for (const Match& match : above) columns[match.column].add(i - 1, match.forward, powers);
    std::swap(above, row);
  }
}

void add_matched_features(size_t depth, const WeightedSequence& x, const WeightedSequence& y,
                          const Cells& cells, float* x_sums, float* y_sums) {
  const auto add = [depth](float* __restrict sums, const int16_t* features, float posterior) {
    for (size_t d = 0; d < depth; ++d) sums[d] += posterior * features[d];
  };
  for (const auto [i, j, posterior] : cells) {
    add(x_sums + i * depth, y.features + j * depth, posterior);
    add(y_sums + j * depth, x.features + i * depth, posterior);
  }
}

}  // namespace colinea
