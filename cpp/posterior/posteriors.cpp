#include "posterior/posteriors.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "pairwise/kernels/chain.hpp"
#include "posterior/expected_counts.hpp"
#include "posterior/sure_columns.hpp"

namespace colinea {
namespace {

// Cuts the chosen pairs into runs that share their y, short enough to spread evenly over the
// threads. A tiled pair is a run of its own.
std::vector<size_t> cut_into_runs(const Posteriors& posteriors, const Tiling& tiling,
                                  const std::vector<size_t>& chosen, double cells_per_run) {
  std::vector<size_t> cuts;
  double cells = 0;
  for (size_t k = 0; k < chosen.size(); ++k) {
    const Pair& pair = posteriors.pairs[chosen[k]];
    const size_t rows = posteriors.length(pair.x), columns = posteriors.length(pair.y);
    const bool is_tiled = tiling.follows_guide(rows, columns);
    if (k == 0 || is_tiled || pair.y != posteriors.pairs[chosen[k - 1]].y ||
        cells > cells_per_run) {
      cuts.push_back(k);
      cells = 0;
    }
    cells += is_tiled ? HUGE_VAL : double(rows) * columns;
  }
  cuts.push_back(chosen.size());
  return cuts;
}

// `squares` is a row of zeros, and is left so.
void merge_squares(const Cells& first, const Cells& second, float threshold, float* squares,
                   Cells& merged) {
  const Cell *a = first.begin(), *b = second.begin();
  while (a != first.end() || b != second.end()) {
    const uint32_t row =
        std::min(a != first.end() ? a->row : UINT32_MAX, b != second.end() ? b->row : UINT32_MAX);
    const Cell *a_start = a, *b_start = b;
    for (; a != first.end() && a->row == row; ++a) squares[a->column] = a->value * a->value;
    for (; b != second.end() && b->row == row; ++b) squares[b->column] += b->value * b->value;
    const auto emit = [&](const Cell& cell) {
      const float value = std::sqrt(squares[cell.column] / 2);
      squares[cell.column] = 0;
      if (value > threshold) merged.push_back({row, cell.column, value});
    };
    std::for_each(a_start, a, emit);
    std::for_each(b_start, b, emit);
  }
}

}  // namespace

Posteriors::Posteriors(std::vector<size_t> starts_, std::vector<Pair> pairs_)
    : starts(std::move(starts_)),
      pairs(std::move(pairs_)),
      matrices(pairs.size()),
      pairs_of(sequence_count()) {
  for (size_t k = 0; k < pairs.size(); ++k) {
    pairs_of[pairs[k].x].push_back(k);
    pairs_of[pairs[k].y].push_back(k);
  }
}

size_t Posteriors::cell_count() const {
  size_t count = 0;
  for (const Cells& matrix : matrices) count += matrix.size();
  return count;
}

std::vector<double> compute_posteriors(const Runtime& runtime, const FamilyAutomaton& model,
                                       const Tiling& tiling, const std::vector<size_t>& chosen,
                                       Posteriors& posteriors, Counts* counts) {
  const size_t depth = model.automaton.depth;
  const auto sequence = [&](size_t index, const int16_t* features) {
    const size_t start = posteriors.starts[index];
    return WeightedSequence{model.codes + start, features + start * depth, model.weights + start,
                            posteriors.length(index)};
  };
  double cells = 0;
  for (const size_t k : chosen) {
    const Pair& pair = posteriors.pairs[k];
    cells += double(posteriors.length(pair.x)) * posteriors.length(pair.y);
  }
  const double cells_per_run = runtime.threads > 1 ? cells / (32 * runtime.threads) : cells;
  const auto cuts = cut_into_runs(posteriors, tiling, chosen, cells_per_run);
  std::vector<double> log_totals(chosen.size());
  parallel_for(runtime, cuts.size() - 1, cells, [&](size_t run, Worker& worker) {
    const size_t first = cuts[run], count = cuts[run + 1] - first;
    const auto pair_at = [&](size_t k) { return posteriors.pairs[chosen[first + k]]; };
    std::vector<WeightedSequence> xs;
    for (size_t k = 0; k < count; ++k) {
      xs.push_back(sequence(pair_at(k).x, model.x_features));
      if (model.priors) xs[k].priors = &model.priors->matrices[chosen[first + k]];
    }
    const WeightedSequence y = sequence(pair_at(0).y, model.y_features);
    const size_t y_start = posteriors.starts[pair_at(0).y];
    std::vector<Posterior> results(count);
    if (tiling.sure_columns || tiling.follows_guide(xs[0].length, y.length)) {
      const SharedRuns shared(tiling, y_start, y.length);
      const auto guide_from = [&](size_t start) {
        return tiling.guide ? tiling.guide + start : nullptr;
      };
      for (size_t k = 0; k < count; ++k) {
        const size_t x_start = posteriors.starts[pair_at(k).x];
        results[k] = tiled_posterior(runtime.target, model.automaton, {xs[k], guide_from(x_start)},
                                     {y, guide_from(y_start)}, shared.with(x_start, xs[k].length),
                                     tiling, worker);
      }
    } else {
      forward_backward[runtime.target](model.automaton, xs.data(), count, y, results.data(),
                                       worker);
    }
    for (size_t k = 0; k < count; ++k) {
      if (const size_t x_start = posteriors.starts[pair_at(k).x]; counts) {
        add_expected_counts(model.automaton, xs[k], y, results[k], counts->residues + x_start,
                            counts->residues + y_start,
                            &counts->extensions[(first + k) * kGapClasses]);
        add_matched_features(depth, xs[k], y, results[k].cells,
                             counts->matched_features + x_start * depth,
                             counts->matched_features + y_start * depth);
      }
      posteriors.matrices[chosen[first + k]] = std::move(results[k].cells);
      log_totals[first + k] = results[k].log_total;
    }
  });
  return log_totals;
}

std::vector<MatchCounts> count_matches(const Runtime& runtime, const Posteriors& posteriors,
                                       const std::vector<size_t>& chosen, const uint8_t* codes,
                                       size_t letters, float least) {
  std::vector<MatchCounts> counts(chosen.size());
  double cells = 0;
  for (const size_t k : chosen) cells += posteriors.matrices[k].size();
  parallel_for(runtime, chosen.size(), 3 * cells, [&](size_t task, Worker& worker) {
    const Pair& pair = posteriors.pairs[chosen[task]];
    const uint8_t *x = codes + posteriors.starts[pair.x], *y = codes + posteriors.starts[pair.y];
    const size_t rows = posteriors.length(pair.x);
    float* best = worker.scratch<float>(rows);
    std::fill_n(best, rows, 0.0f);
    size_t sure = 0, identical = 0;
    for (const auto [i, j, posterior] : posteriors.matrices[chosen[task]]) {
      const bool is_sure = (posterior > least) & (x[i] < letters) & (y[j] < letters);
      sure += is_sure, identical += is_sure & (x[i] == y[j]);
      best[i] = std::max(best[i], posterior);
    }
    counts[task] = {double(sure), double(identical), std::accumulate(best, best + rows, 0.0)};
  });
  return counts;
}

void fill_holes(Posteriors& posteriors, const Posteriors& other) {
  for (size_t k = 0; k < posteriors.pairs.size(); ++k) {
    if (other.matrices[k].size() == 0) continue;
    std::vector<float> rows(posteriors.length(posteriors.pairs[k].x));
    std::vector<float> columns(posteriors.length(posteriors.pairs[k].y));
    for (const auto [i, j, value] : posteriors.matrices[k]) rows[i] += value, columns[j] += value;
    const auto is_hole = [&](const Cell& cell) {
      return rows[cell.row] < 0.5f && columns[cell.column] < 0.5f;
    };
    std::vector<Cell> own, added;
    std::remove_copy_if(posteriors.matrices[k].begin(), posteriors.matrices[k].end(),
                        std::back_inserter(own), is_hole);
    std::copy_if(other.matrices[k].begin(), other.matrices[k].end(), std::back_inserter(added),
                 is_hole);
    std::merge(own.begin(), own.end(), added.begin(), added.end(),
               posteriors.matrices[k].reset(own.size() + added.size()),
               [](const Cell& a, const Cell& b) { return a.row < b.row; });
  }
}

Posteriors root_mean_square(const Runtime& runtime, const Posteriors& first,
                            const Posteriors& second, float threshold) {
  Posteriors result(first.starts, first.pairs);
  const double work = kSparseCellCost * (first.cell_count() + second.cell_count());
  parallel_for(runtime, result.pairs.size(), work, [&](size_t k, Worker&) {
    std::vector<float> squares(result.length(result.pairs[k].y));
    Cells merged;
    merged.room_for(first.matrices[k].size() + second.matrices[k].size());
    merge_squares(first.matrices[k], second.matrices[k], threshold, squares.data(), merged);
    result.matrices[k] = merged.copy();
  });
  return result;
}

std::vector<double> expected_matches(const Runtime& runtime, const Posteriors& posteriors) {
  std::vector<double> sums(posteriors.pairs.size());
  const double work = kSparseCellCost * posteriors.cell_count();
  parallel_for(runtime, sums.size(), work, [&](size_t k, Worker& worker) {
    const Cells& matrix = posteriors.matrices[k];
    sums[k] = best_chain[runtime.target](matrix.data(), matrix.size(),
                                         posteriors.length(posteriors.pairs[k].y), nullptr, worker);
  });
  return sums;
}

}  // namespace colinea
