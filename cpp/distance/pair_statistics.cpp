#include "distance/pair_statistics.hpp"

#include <algorithm>

#include "pairwise/kernels/chain.hpp"
#include "pairwise/myers_miller.hpp"

namespace colinea {
namespace {

// Is told the matches in rising order.
class Tallier {
 public:
  Tallier(const TallyProblem& problem, Pair pair)
      : scoring_(problem.scoring),
        x_(problem.sequences[pair.x]),
        y_(problem.sequences[pair.y]),
        charges_ends_(problem.mode == Mode::kGlobal) {}

  void match(size_t i, size_t j) {
    if ((i != next_i_ || j != next_j_) && (charges_ends_ || tally_.matches)) skip_to(i, j);
    tally_.score += scoring_.matrix[x_.codes[i] * scoring_.letters + y_.codes[j]];
    tally_.identities += x_.codes[i] == y_.codes[j];
    ++tally_.matches;
    next_i_ = i + 1, next_j_ = j + 1;
  }

  Tally finish() {
    if (charges_ends_) skip_to(x_.length, y_.length);
    return tally_;
  }

 private:
  void skip_to(size_t i, size_t j) {
    for (const int64_t length : {i - next_i_, j - next_j_}) {
      if (length) tally_.score -= scoring_.open + (length - 1) * scoring_.extend;
    }
  }

  const Scoring scoring_;
  const Sequence x_, y_;
  const bool charges_ends_;
  size_t next_i_ = 0, next_j_ = 0;
  Tally tally_{};
};

Tally tally_traceback(const TallyProblem& problem, Pair pair, const Traceback& traceback) {
  Tallier tallier(problem, pair);
  size_t i = traceback.x_start, j = traceback.y_start;
  for (const Step step : traceback.path) {
    if (step == kBoth) tallier.match(i, j);
    i += step != kOnlyY, j += step != kOnlyX;
  }
  Tally tally = tallier.finish();
  tally.score = traceback.optimum.score;
  return tally;
}

}  // namespace

std::vector<Tally> tally_optimal(const Runtime& runtime, const TallyProblem& problem,
                                 const std::vector<Pair>& pairs, size_t most_cells) {
  const auto of = [&](Pair pair) {
    return PairProblem{problem.sequences[pair.x], problem.sequences[pair.y], problem.mode};
  };
  const auto cells = [&](Pair pair) { return of(pair).x.length * of(pair).y.length; };
  double work = 0;
  for (const Pair pair : pairs) work += 0.3 * cells(pair);
  std::vector<Tally> tallies(pairs.size());
  parallel_for(runtime, pairs.size(), work, [&](size_t k, Worker& worker) {
    // Each task is one thread's, but must still notice when the call is cancelled.
    const Runtime alone{1, runtime.target, [&](size_t, size_t) { worker.check(); }};
    tallies[k] =
        tally_traceback(problem, pairs[k],
                        cells(pairs[k]) > most_cells
                            ? align_pair(alone, problem.scoring, of(pairs[k]), most_cells)
                            : trace_pair[runtime.target](problem.scoring, of(pairs[k]), worker));
  });
  return tallies;
}

std::vector<Tally> tally_rows(const Runtime& runtime, const TallyProblem& problem,
                              const std::vector<Pair>& pairs,
                              const std::vector<const int32_t*>& columns) {
  double work = 0;
  for (const Pair pair : pairs) work += 2.0 * problem.sequences[pair.x].length;
  std::vector<Tally> tallies(pairs.size());
  parallel_for(runtime, pairs.size(), work, [&](size_t k, Worker& worker) {
    const auto [x, y] = pairs[k];
    const size_t x_length = problem.sequences[x].length, y_length = problem.sequences[y].length;
    const int32_t *x_columns = columns[x], *y_columns = columns[y];
    Tallier tallier(problem, pairs[k]);
    for (size_t i = 0, j = 0; i < x_length && j < y_length;) {
      if (x_columns[i] == y_columns[j]) {
        tallier.match(i++, j++);
      } else if (x_columns[i] < y_columns[j]) {
        ++i;
      } else {
        ++j;
      }
    }
    tallies[k] = tallier.finish();
    worker.tick(x_length + y_length);
  });
  return tallies;
}

std::vector<Tally> tally_chains(const Runtime& runtime, const TallyProblem& problem,
                                const Posteriors& posteriors) {
  std::vector<Tally> tallies(posteriors.pairs.size());
  const double work = kSparseCellCost * posteriors.cell_count();
  parallel_for(runtime, tallies.size(), work, [&](size_t k, Worker& worker) {
    const Cells& matrix = posteriors.matrices[k];
    const Pair pair = posteriors.pairs[k];
    Cells chain;
    best_chain[runtime.target](matrix.data(), matrix.size(), posteriors.length(pair.y), &chain,
                               worker);
    Tallier tallier(problem, pair);
    for (const Cell& cell : chain) tallier.match(cell.row, cell.column);
    tallies[k] = tallier.finish();
  });
  return tallies;
}

}  // namespace colinea
