#include "posterior/posteriors.hpp"

#include <algorithm>
#include <cmath>

#include "pairwise/kernels/chain.hpp"
#include "posterior/expected_counts.hpp"

namespace colinea {
namespace {

// Cuts the pairs into runs that share their y, short enough to spread evenly over the threads.
std::vector<size_t> cut_into_runs(const Posteriors& posteriors, double cells_per_run) {
  std::vector<size_t> cuts;
  double cells = 0;
  for (size_t k = 0; k < posteriors.pairs.size(); ++k) {
    const Pair& pair = posteriors.pairs[k];
    if (k == 0 || pair.y != posteriors.pairs[k - 1].y || cells > cells_per_run) {
      cuts.push_back(k);
      cells = 0;
    }
    cells += double(posteriors.length(pair.x)) * posteriors.length(pair.y);
  }
  cuts.push_back(posteriors.pairs.size());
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
                                       Posteriors& posteriors, Counts* counts) {
  const auto sequence = [&](size_t pair, bool is_x) {
    const size_t index = is_x ? posteriors.pairs[pair].x : posteriors.pairs[pair].y;
    const size_t start = posteriors.starts[index];
    return WeightedSequence{
        model.codes + start,
        (is_x ? model.x_features : model.y_features) + start * model.automaton.depth,
        model.weights + start, model.partners ? model.partners + start : nullptr,
        posteriors.length(index)};
  };
  double cells = 0;
  for (const Pair& pair : posteriors.pairs) {
    cells += double(posteriors.length(pair.x)) * posteriors.length(pair.y);
  }
  const auto cuts =
      cut_into_runs(posteriors, runtime.threads > 1 ? cells / (32 * runtime.threads) : cells);
  std::vector<double> log_totals(posteriors.pairs.size());
  parallel_for(runtime, cuts.size() - 1, cells, [&](size_t run, Worker& worker) {
    const size_t first = cuts[run], count = cuts[run + 1] - first;
    std::vector<WeightedSequence> xs;
    for (size_t k = 0; k < count; ++k) xs.push_back(sequence(first + k, true));
    const WeightedSequence y = sequence(first, false);
    std::vector<Posterior> results(count);
    forward_backward[runtime.target](model.automaton, xs.data(), count, y, results.data(), worker);
    for (size_t k = 0; k < count; ++k) {
      if (const Pair& pair = posteriors.pairs[first + k]; counts) {
        add_expected_counts(model.automaton, xs[k], y, results[k],
                            counts->residues + posteriors.starts[pair.x],
                            counts->residues + posteriors.starts[pair.y],
                            &counts->extensions[(first + k) * kGapClasses]);
        const size_t depth = model.automaton.depth;
        add_matched_features(depth, xs[k], y, results[k].cells,
                             counts->matched_features + posteriors.starts[pair.x] * depth,
                             counts->matched_features + posteriors.starts[pair.y] * depth);
      }
      posteriors.matrices[first + k] = std::move(results[k].cells);
      log_totals[first + k] = results[k].log_total;
    }
  });
  return log_totals;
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
