#include "drivers/posteriors.hpp"

#include "bindings/common.hpp"

namespace colinea {
namespace {

Posteriors empty_posteriors(const Array<int64_t>& starts, size_t residues,
                            const Array<int64_t>& pairs) {
  require(residues <= UINT32_MAX, "too many residues");
  require(pairs.ndim() == 2 && pairs.shape(1) == 2, "pairs must have two columns");
  std::vector<size_t> bounds = checked_starts(starts, residues);
  const auto checked = [&](size_t index) {
    require(index < bounds.size() - 1 && bounds[index] < bounds[index + 1],
            "a pair names a missing or empty sequence");
    return uint32_t(index);
  };
  std::vector<Pair> list;
  for (const int64_t *pair = pairs.data(), *end = pair + pairs.size(); pair != end; pair += 2) {
    require(pair[0] != pair[1], "a sequence is paired with itself");
    list.push_back({checked(pair[0]), checked(pair[1])});
  }
  return {std::move(bounds), std::move(list)};
}

py::tuple run_forward_backward(const Runtime& runtime, const Array<uint8_t>& codes,
                               const Array<int64_t>& starts, const Array<int64_t>& pairs,
                               const Array<float>& odds, const Array<float>& weights,
                               std::array<float, kGapClasses> extend, bool local, float threshold) {
  require(odds.ndim() == 2 && odds.shape(0) == odds.shape(1), "odds must be square");
  require(size_t(weights.nbytes()) == codes.size() * sizeof(ResidueWeights),
          "weights must have four values per residue");
  require(threshold >= 0, "the threshold must not be negative");
  const Automaton automaton{odds.data(), size_t(odds.shape(0)), {extend[0], extend[1]}, local};
  check_codes(codes.data(), codes.size(), automaton.letters);
  Posteriors posteriors = empty_posteriors(starts, codes.size(), pairs);
  const auto* residue_weights = reinterpret_cast<const ResidueWeights*>(weights.data());
  const auto log_totals = without_gil([&] {
    return compute_posteriors(runtime, automaton, codes.data(), residue_weights, threshold,
                              posteriors);
  });
  return py::make_tuple(std::move(posteriors), to_array(log_totals));
}

Posteriors blend(const Runtime& runtime, const Posteriors& first, const Posteriors& second,
                 float threshold) {
  const auto same = [](Pair a, Pair b) { return a.x == b.x && a.y == b.y; };
  require(
      first.starts == second.starts && std::equal(first.pairs.begin(), first.pairs.end(),
                                                  second.pairs.begin(), second.pairs.end(), same),
      "both sets must cover the same pairs");
  require(threshold >= 0, "the threshold must not be negative");
  return without_gil([&] { return root_mean_square(runtime, first, second, threshold); });
}

Array<int64_t> pair_array(const Posteriors& posteriors) {
  Array<int64_t> pairs({posteriors.pairs.size(), size_t{2}});
  int64_t* next = pairs.mutable_data();
  for (const Pair& pair : posteriors.pairs) *next++ = pair.x, *next++ = pair.y;
  return pairs;
}

}  // namespace

void bind_posteriors(py::module_& module) {
  py::class_<Posteriors>(module, "Posteriors")
      .def_property_readonly("pairs", &pair_array)
      .def_property_readonly("cell_count", &Posteriors::cell_count)
      .def("cells",
           [](const Posteriors& self, size_t pair) { return to_array(self.matrices.at(pair)); });
  module.def("forward_backward", &run_forward_backward, py::arg("runtime"), exact("codes"),
             exact("starts"), exact("pairs"), exact("odds"), exact("weights"), py::arg("extend"),
             py::arg("local"), py::arg("threshold"));
  module.def("root_mean_square", &blend);
  module.def("expected_matches", [](const Runtime& runtime, const Posteriors& posteriors) {
    return to_array(without_gil([&] { return expected_matches(runtime, posteriors); }));
  });
}

}  // namespace colinea
