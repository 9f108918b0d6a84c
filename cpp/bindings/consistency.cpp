#include "posterior/consistency.hpp"

#include <algorithm>

#include "bindings/common.hpp"

namespace colinea {
namespace {

Links links_of(const Posteriors& posteriors, size_t sequence) {
  require(sequence < posteriors.sequence_count(), "no such sequence");
  return without_gil([&] { return sequence_links(posteriors, sequence); });
}

using PartArguments = std::tuple<const Links*, Array<int32_t>, float>;

Links combine(const Runtime& runtime, const std::vector<PartArguments>& arguments, size_t width,
              float threshold) {
  require(!arguments.empty(), "nothing to combine");
  std::vector<LinksPart> parts;
  for (const auto& [links, columns, weight] : arguments) {
    const int32_t *first = columns.data(), *last = first + columns.size();
    require(links && size_t(columns.size()) == links->width(), "each column needs one new number");
    require(first == last || (*first >= 0 && size_t(last[-1]) < width &&
                              std::adjacent_find(first, last, std::greater_equal()) == last),
            "new column numbers must rise within the width");
    require(weight >= 0, "weights must not be negative");
    parts.push_back({links, first, weight});
    require(links->targets == parts[0].links->targets, "the links are of different families");
  }
  return without_gil([&] { return combine_links(runtime, parts, width, threshold); });
}

Array<Cell> support(const Runtime& runtime, const Links& first, const Links& second,
                    const Array<float>& weights) {
  require(first.targets == second.targets, "the links are of different families");
  require(size_t(weights.size()) == first.targets, "each residue needs one weight");
  return to_array(
      without_gil([&] { return column_support(runtime, first, second, weights.data()); }));
}

Posteriors relax_all(const Runtime& runtime, const Posteriors& posteriors,
                     const Array<float>& weights, float threshold) {
  require(size_t(weights.size()) == posteriors.starts.back(), "each residue needs one weight");
  require(threshold >= 0, "the threshold must not be negative");
  return without_gil([&] { return relax(runtime, posteriors, weights.data(), threshold); });
}

}  // namespace

void bind_consistency(py::module_& module) {
  py::class_<Links>(module, "Links")
      .def_property_readonly("width", &Links::width)
      .def_property_readonly("occupancy",
                             [](const Links& self) { return to_array(self.occupancy); })
      .def_property_readonly("count", [](const Links& self) { return self.links.size(); });
  module.def("sequence_links", &links_of);
  module.def("combine_links", &combine, py::arg("runtime"), exact("parts"), py::arg("width"),
             py::arg("threshold"));
  module.def("column_support", &support, py::arg("runtime"), py::arg("first"), py::arg("second"),
             exact("residue_weights"));
  module.def("relax", &relax_all, py::arg("runtime"), py::arg("posteriors"),
             exact("residue_weights"), py::arg("threshold"));
  module.def("extend_library",
             [](const Runtime& runtime, const Posteriors& posteriors, float threshold) {
               require(threshold >= 0, "the threshold must not be negative");
               return without_gil([&] { return extend_library(runtime, posteriors, threshold); });
             });
}

}  // namespace colinea
