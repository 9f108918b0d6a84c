#include "drivers/posteriors.hpp"

#include "bindings/common.hpp"

namespace colinea {
namespace {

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
  module.def("root_mean_square", &blend);
  module.def("expected_matches", [](const Runtime& runtime, const Posteriors& posteriors) {
    return to_array(without_gil([&] { return expected_matches(runtime, posteriors); }));
  });
}

}  // namespace colinea
