// Comparisons of pairs of sequences: tallies, shared k-mers and ranked alignments.
#include <algorithm>
#include <cmath>

#include "bindings/common.hpp"
#include "distance/mismatches.hpp"
#include "distance/pair_statistics.hpp"
#include "distance/shared_kmers.hpp"
#include "pairwise/all_pairs.hpp"
#include "pairwise/k_best.hpp"
#include "pairwise/overlaps.hpp"

namespace colinea {
namespace {

TallyProblem checked_problem(const OwnedScoring& scoring, Mode mode, const Array<uint8_t>& codes,
                             const Array<int64_t>& starts) {
  require(mode != Mode::kLocal, "the mode must not be local");
  return {scoring.view, mode, checked_sequences(codes, starts, scoring.view.letters)};
}

Array<int64_t> to_table(const std::vector<Tally>& tallies) {
  return Array<int64_t>({tallies.size(), size_t{3}},
                        reinterpret_cast<const int64_t*>(tallies.data()));
}

std::vector<const int32_t*> checked_columns(const std::vector<Sequence>& sequences,
                                            const Array<uint8_t>& codes,
                                            const Array<int32_t>& columns) {
  require(columns.size() == codes.size(), "each residue needs one column");
  std::vector<const int32_t*> rows;
  for (const Sequence& row : sequences) rows.push_back(columns.data() + (row.codes - codes.data()));
  return rows;
}

Array<int64_t> of_optimal(const Runtime& runtime, const OwnedScoring& scoring, Mode mode,
                          const Array<uint8_t>& codes, const Array<int64_t>& starts,
                          const Array<int64_t>& pairs, size_t most_cells) {
  const TallyProblem problem = checked_problem(scoring, mode, codes, starts);
  const auto list = checked_pairs(pairs, problem.sequences.size());
  return to_table(without_gil([&] { return tally_optimal(runtime, problem, list, most_cells); }));
}

Array<int64_t> of_rows(const Runtime& runtime, const OwnedScoring& scoring, Mode mode,
                       const Array<uint8_t>& codes, const Array<int64_t>& starts,
                       const Array<int64_t>& pairs, const Array<int32_t>& columns) {
  const TallyProblem problem = checked_problem(scoring, mode, codes, starts);
  const auto list = checked_pairs(pairs, problem.sequences.size());
  const auto rows = checked_columns(problem.sequences, codes, columns);
  return to_table(without_gil([&] { return tally_rows(runtime, problem, list, rows); }));
}

Array<double> mismatches(const Runtime& runtime, const Array<uint8_t>& codes,
                         const Array<int64_t>& starts, const Array<int64_t>& pairs,
                         const Array<int32_t>& columns, size_t letters, double match_credit) {
  const auto sequences = checked_sequences(codes, starts, kMostLetters);
  const auto rows = checked_columns(sequences, codes, columns);
  const auto list = checked_pairs(pairs, sequences.size());
  const auto found = without_gil(
      [&] { return count_mismatches(runtime, sequences, rows, list, letters, match_credit); });
  return Array<double>({found.size(), size_t{2}}, reinterpret_cast<const double*>(found.data()));
}

Array<int64_t> overlaps(const Runtime& runtime, const Array<uint8_t>& codes,
                        const Array<int64_t>& starts, size_t letters, size_t kmer_size,
                        size_t shortest_overlap, const py::object& table) {
  const auto sequences = checked_sequences(codes, starts, kMostLetters);
  require(kmer_size > 0, "a k-mer needs a residue");
  OverlapParameters parameters{};
  parameters.kmer_size = kmer_size, parameters.shortest_overlap = shortest_overlap;
  read_parameter(table, "seeds", parameters.seeds);
  read_parameter(table, "least_skipped", parameters.least_skipped);
  read_parameter(table, "longest_gene", parameters.longest_gene);
  read_parameter(table, "tries", parameters.tries);
  read_parameter(table, "least_overhang", parameters.least_overhang);
  read_parameter(table, "most_errors", parameters.most_errors);
  const auto found =
      without_gil([&] { return find_overlaps(runtime, sequences, letters, parameters); });
  return Array<int64_t>({found.size(), size_t{5}}, reinterpret_cast<const int64_t*>(found.data()));
}

Array<int64_t> of_chains(const Runtime& runtime, const OwnedScoring& scoring, Mode mode,
                         const Array<uint8_t>& codes, const Array<int64_t>& starts,
                         const Posteriors& posteriors) {
  const TallyProblem problem = checked_problem(scoring, mode, codes, starts);
  require(checked_starts(starts, codes.size()) == posteriors.starts,
          "the posteriors are of another family");
  return to_table(without_gil([&] { return tally_chains(runtime, problem, posteriors); }));
}

Array<int64_t> score_across(const Runtime& runtime, const OwnedScoring& scoring, Mode mode,
                            const Array<uint8_t>& codes, const Array<int64_t>& starts,
                            const Array<uint8_t>& y_codes, const Array<int64_t>& y_starts) {
  const auto xs = checked_sequences(codes, starts, scoring.view.letters);
  const auto ys = checked_sequences(y_codes, y_starts, scoring.view.letters);
  Array<int64_t> table({xs.size(), ys.size()});
  int64_t* scores = table.mutable_data();
  without_gil([&] { cross_scores(runtime, scoring.view, mode, xs, ys, scores); });
  return table;
}

// fill(sequences, vocabulary, table) compares them all.
template <class Fill>
Array<double> kmer_table(const Array<int32_t>& kmers, const Array<int64_t>& starts, Fill fill) {
  int32_t highest = -1;
  for (const int32_t *kmer = kmers.data(), *end = kmer + kmers.size(); kmer != end; ++kmer) {
    require(*kmer >= -1 && *kmer < 1 << 24, "a k-mer's number is out of range");
    highest = std::max(highest, *kmer);
  }
  const std::vector<size_t> bounds = checked_starts(starts, kmers.size());
  std::vector<Kmers> sequences;
  for (size_t k = 0; k + 1 < bounds.size(); ++k) {
    sequences.push_back({kmers.data() + bounds[k], bounds[k + 1] - bounds[k]});
  }
  return square_table(sequences.size(),
                      [&](double* table) { fill(sequences, highest + 1, table); });
}

Array<double> shared_kmers(const Runtime& runtime, const Array<int32_t>& kmers,
                           const Array<int64_t>& starts) {
  return kmer_table(kmers, starts, [&](auto&&... all) { all_shared_kmers(runtime, all...); });
}

Array<double> kmer_chains(const Runtime& runtime, const Array<int32_t>& kmers,
                          const Array<int64_t>& starts, uint8_t kmer_size, uint16_t diagonals,
                          uint16_t window, uint16_t gap) {
  require(kmer_size > 0, "a k-mer needs a residue");
  return kmer_table(kmers, starts, [&](const auto& sequences, size_t vocabulary, double* table) {
    all_kmer_chains(runtime, sequences, vocabulary, {kmer_size, diagonals, window, gap}, table);
  });
}

// The columns' scores for each letter, and the junctions' step scores.
using StepArrays = std::array<Array<double>, 2>;

StepProfile checked_step_profile(const StepArrays& arrays) {
  const auto& [scores, steps] = arrays;
  require(
      scores.ndim() == 2 && size_t(steps.nbytes()) == (scores.shape(0) + 1) * sizeof(StepScores),
      "a profile needs scores per column, and step scores per junction");
  for (const Array<double>& array : arrays) {
    require(std::all_of(array.data(), array.data() + array.size(),
                        [](double value) { return std::fabs(value) < 1e100; }),
            "a profile's scores must be finite");
  }
  return {scores.data(), reinterpret_cast<const StepScores*>(steps.data()), size_t(scores.shape(0)),
          size_t(scores.shape(1))};
}

py::list k_best(const Runtime& runtime, const std::vector<StepArrays>& arguments,
                const Array<uint8_t>& codes, bool free_ends, size_t count) {
  const Sequence sequence{codes.data(), size_t(codes.size())};
  std::vector<StepProfile> profiles;
  double work = 0;
  for (const StepArrays& arrays : arguments) {
    profiles.push_back(checked_step_profile(arrays));
    check_codes(sequence.codes, sequence.length, profiles.back().letters);
    work += 4.0 * profiles.back().length * sequence.length;
  }
  std::vector<std::vector<RankedPath>> rankings(profiles.size());
  without_gil([&] {
    parallel_for(runtime, profiles.size(), work, [&](size_t k, Worker& worker) {
      rankings[k] = k_best_paths(profiles[k], sequence, free_ends, count, worker);
    });
  });
  py::list results;
  for (size_t k = 0; k < rankings.size(); ++k) {
    for (const auto& [score, path] : rankings[k]) {
      const py::bytes steps(reinterpret_cast<const char*>(path.data()), path.size());
      results.append(py::make_tuple(k, score, steps));
    }
  }
  return results;
}

}  // namespace

void bind_comparisons(py::module_& module) {
  const auto with_family = [&](const char* name, auto function, auto... rest) {
    module.def(name, function, py::arg("runtime"), py::arg("scoring"), py::arg("mode"),
               exact("codes"), exact("starts"), rest...);
  };
  with_family("tally_optimal", &of_optimal, exact("pairs"), py::arg("most_cells"));
  with_family("tally_rows", &of_rows, exact("pairs"), exact("columns"));
  with_family("tally_chains", &of_chains, py::arg("posteriors"));
  with_family("cross_scores", &score_across, exact("y_codes"), exact("y_starts"));
  module.def("count_mismatches", &mismatches, py::arg("runtime"), exact("codes"), exact("starts"),
             exact("pairs"), exact("columns"), py::arg("letters"), py::arg("match_credit"));
  module.def("find_overlaps", &overlaps, py::arg("runtime"), exact("codes"), exact("starts"),
             py::arg("letters"), py::arg("kmer_size"), py::arg("shortest_overlap"),
             py::arg("parameters"));
  module.def("all_shared_kmers", &shared_kmers, py::arg("runtime"), exact("kmers"),
             exact("starts"));
  module.def("all_kmer_chains", &kmer_chains, py::arg("runtime"), exact("kmers"), exact("starts"),
             py::arg("kmer_size"), py::arg("diagonals"), py::arg("window"), py::arg("gap"));
  module.def("k_best_paths", &k_best, py::arg("runtime"), exact("profiles"), exact("codes"),
             py::arg("free_ends"), py::arg("count"));
}

}  // namespace colinea
