#include <algorithm>
#include <numeric>
#include <tuple>

#include "bindings/common.hpp"
#include "posterior/posteriors.hpp"
#include "posterior/sure_columns.hpp"

namespace colinea {
namespace {

template <class T>
Array<T> exactly(const py::handle& object) {
  if (!py::isinstance<Array<T>>(object))
    throw py::type_error("an array has the wrong type or order");
  return py::reinterpret_borrow<Array<T>>(object);
}

// A view of a colinea.models.automaton.Automaton. It must outlive the view, and own its arrays.
FamilyAutomaton checked_automaton(const py::object& source, const Array<uint8_t>& codes,
                                  float threshold) {
  require(threshold >= 0, "the threshold must not be negative");
  const auto weights = exactly<float>(source.attr("weights"));
  const size_t rows = codes.size();
  require(size_t(weights.nbytes()) == rows * sizeof(ResidueWeights),
          "weights must have four values per residue");
  const auto extend = source.attr("extend").cast<std::array<float, kGapClasses>>();
  FamilyAutomaton model{};
  Automaton& automaton = model.automaton;
  automaton = {nullptr,
               0,
               0,
               {extend[0], extend[1]},
               source.attr("local").cast<bool>(),
               source.attr("jump").cast<float>(),
               source.attr("kmer_odds").cast<float>(),
               threshold};
  model.codes = codes.data();
  model.weights = reinterpret_cast<const ResidueWeights*>(weights.data());
  const py::object odds = source.attr("odds");
  if (py::isinstance<py::tuple>(odds)) {
    const auto x = exactly<int16_t>(odds[py::int_(0)]), y = exactly<int16_t>(odds[py::int_(1)]);
    automaton.depth = x.shape(x.ndim() - 1);
    require(automaton.depth > 0 && automaton.depth % 2 == 0 && automaton.depth <= kMostFeatures &&
                size_t(x.size()) == rows * automaton.depth && y.size() == x.size(),
            "each residue needs an even number of features, up to 128");
    model.x_features = x.data(), model.y_features = y.data();
  } else {
    const auto table = exactly<float>(odds);
    require(table.ndim() == 2 && table.shape(0) == table.shape(1), "odds must be square");
    automaton.odds = table.data(), automaton.letters = table.shape(0);
    check_codes(codes.data(), codes.size(), automaton.letters);
  }
  return model;
}

Posteriors empty_posteriors(std::vector<size_t> starts, std::vector<Pair> pairs) {
  require(starts.back() <= UINT32_MAX, "too many residues");
  Posteriors posteriors(std::move(starts), std::move(pairs));
  for (const auto [x, y] : posteriors.pairs) {
    require(x != y && posteriors.length(x) && posteriors.length(y),
            "a pair needs two sequences that are not empty");
  }
  return posteriors;
}

Posteriors make_posteriors(const Array<int64_t>& starts, const Array<int64_t>& pairs) {
  require(starts.size() > 0, "starts must not be empty");
  const auto bounds = checked_starts(starts, starts.data()[starts.size() - 1]);
  return empty_posteriors(bounds, checked_pairs(pairs, bounds.size() - 1));
}

std::vector<size_t> checked_choice(const Array<int64_t>& chosen, const Posteriors& posteriors) {
  const std::vector<size_t> pairs(chosen.data(), chosen.data() + chosen.size());
  require(std::adjacent_find(pairs.begin(), pairs.end(), std::greater_equal()) == pairs.end() &&
              (pairs.empty() || pairs.back() < posteriors.pairs.size()),
          "the chosen pairs must exist, in rising order");
  return pairs;
}

// A view of a colinea.stages.posteriors.Tiling, which must outlive it.
Tiling checked_tiling(const py::object& source, size_t residues, const Automaton& automaton) {
  const auto columns = [&](const char* name) -> const int32_t* {
    if (source.attr(name).is_none()) return nullptr;
    const auto array = exactly<int32_t>(source.attr(name));
    require(size_t(array.size()) == residues && automaton.local,
            "tiles need a column for each residue, and a local model");
    return array.data();
  };
  Tiling tiling{columns("guide"), columns("sure_columns")};
  read_parameter(source, "side", tiling.side);
  read_parameter(source, "loose_end", tiling.loose_end);
  read_parameter(source, "shortest_run", tiling.shortest_run);
  require((!tiling.guide || tiling.side >= 8) && tiling.shortest_run >= 2,
          "tiles need a side of at least 8, and runs of at least 2");
  return tiling;
}

Array<double> run_forward_backward(const Runtime& runtime, Posteriors& posteriors,
                                   const Array<int64_t>& chosen, const Array<uint8_t>& codes,
                                   const py::object& automaton, float threshold,
                                   const py::object& tiles, const Posteriors* priors) {
  require(size_t(codes.size()) == posteriors.starts.back(), "the codes are of another family");
  const std::vector<size_t> pairs = checked_choice(chosen, posteriors);
  FamilyAutomaton model = checked_automaton(automaton, codes, threshold);
  if ((model.priors = priors)) {
    require_same_pairs(posteriors, *priors);
    require(model.automaton.depth && priors != &posteriors,
            "priors need features, and matrices of their own");
  }
  const Tiling tiling = checked_tiling(tiles, codes.size(), model.automaton);
  return to_array(without_gil(
      [&] { return compute_posteriors(runtime, model, tiling, pairs, posteriors, nullptr); }));
}

Array<double> matches_of(const Runtime& runtime, const Posteriors& posteriors,
                         const Array<int64_t>& chosen, const Array<uint8_t>& codes, size_t letters,
                         float least) {
  require(size_t(codes.size()) == posteriors.starts.back(), "the codes are of another family");
  const std::vector<size_t> pairs = checked_choice(chosen, posteriors);
  const auto counts = without_gil(
      [&] { return count_matches(runtime, posteriors, pairs, codes.data(), letters, least); });
  return Array<double>({counts.size(), size_t{3}}, reinterpret_cast<const double*>(counts.data()));
}

using JoiningArguments = std::tuple<size_t, std::vector<size_t>, float>;

Array<int32_t> columns_of(const Posteriors& posteriors,
                          const std::vector<JoiningArguments>& given) {
  require(posteriors.starts.back() <= INT32_MAX, "too many residues");
  std::vector<Joining> order;
  for (const auto& [sequence, pairs, least] : given) {
    require(!pairs.empty() && least >= 0, "a sequence needs a pair to join by, and a limit from 0");
    for (const size_t k : pairs) {
      require(k < posteriors.pairs.size() &&
                  (posteriors.pairs[k].x == sequence || posteriors.pairs[k].y == sequence),
              "a sequence joins by its own pairs");
    }
    order.push_back({sequence, pairs, least});
  }
  return to_array(without_gil([&] { return sure_columns(posteriors, order); }));
}

Array<float> zeros(size_t rows, size_t columns) {
  Array<float> array({rows, columns});
  std::fill_n(array.mutable_data(), array.size(), 0.0f);
  return array;
}

py::tuple count(const Runtime& runtime, const Array<int64_t>& starts, const py::object& automaton,
                float threshold, const Array<int32_t>& partners, float reward) {
  const size_t residues = partners.size();
  const auto bounds = checked_starts(starts, residues);
  std::vector<Pair> pairs;
  for (uint32_t x = 0; x + 2 < bounds.size(); x += 2) {
    pairs.push_back({x, x + 1});
    const auto length = int64_t(bounds[x + 2] - bounds[x + 1]);
    require(std::all_of(partners.data() + bounds[x], partners.data() + bounds[x + 1],
                        [&](int32_t partner) { return partner < length; }),
            "a partner is beyond the end of its sequence");
  }
  Posteriors posteriors = empty_posteriors(bounds, pairs), priors(bounds, pairs);
  for (size_t k = 0; k < pairs.size(); ++k) {
    for (uint32_t i = 0; i < priors.length(pairs[k].x); ++i) {
      const int32_t partner = partners.data()[bounds[pairs[k].x] + i];
      if (partner >= 0) priors.matrices[k].push_back({i, uint32_t(partner), reward});
    }
  }
  require(py::isinstance<py::tuple>(automaton.attr("odds")), "counts need features");
  const Array<uint8_t> unused_codes(residues);
  FamilyAutomaton model = checked_automaton(automaton, unused_codes, threshold);
  require(model.automaton.jump == 0 && model.automaton.kmer_odds == 1,
          "counts know nothing of jumps or k-mers");
  model.priors = &priors;
  model.automaton.keep_forward = true;

  Array<float> uses = zeros(residues, 4), matched = zeros(residues, model.automaton.depth);
  Counts counts{reinterpret_cast<ResidueWeights*>(uses.mutable_data()), matched.mutable_data(),
                std::vector<double>(pairs.size() * kGapClasses)};
  std::vector<size_t> all(pairs.size());
  std::iota(all.begin(), all.end(), 0);
  const auto log_totals =
      without_gil([&] { return compute_posteriors(runtime, model, {}, all, posteriors, &counts); });
  return py::make_tuple(to_array(log_totals), uses, to_array(counts.extensions), matched);
}

}  // namespace

void bind_models(py::module_& module) {
  module.def("empty_posteriors", &make_posteriors, exact("starts"), exact("pairs"));
  module.def("forward_backward", &run_forward_backward, py::arg("runtime"), py::arg("posteriors"),
             exact("chosen"), exact("codes"), py::arg("automaton"), py::arg("threshold"),
             py::arg("tiling"), py::arg("priors") = nullptr);
  module.def("count_matches", &matches_of, py::arg("runtime"), py::arg("posteriors"),
             exact("chosen"), exact("codes"), py::arg("letters"), py::arg("least"));
  module.def("sure_columns", &columns_of);
  module.def("expected_counts", &count, py::arg("runtime"), exact("starts"), py::arg("automaton"),
             py::arg("threshold"), exact("partners"), py::arg("reward"));
}

}  // namespace colinea
