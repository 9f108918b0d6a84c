#include "drivers/consistency.hpp"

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

// As plain arrays, for another process: starts, pairs, where each pair's cells start, and the
// cells.
py::tuple pack(const Posteriors& posteriors) {
  std::vector<int64_t> pairs, cell_starts{0};
  Array<Cell> cells(posteriors.cell_count());
  for (size_t k = 0; k < posteriors.pairs.size(); ++k) {
    const Cells& matrix = posteriors.matrices[k];
    pairs.insert(pairs.end(), {posteriors.pairs[k].x, posteriors.pairs[k].y});
    std::copy(matrix.begin(), matrix.end(), cells.mutable_data() + cell_starts.back());
    cell_starts.push_back(cell_starts.back() + matrix.size());
  }
  const std::vector<int64_t> starts(posteriors.starts.begin(), posteriors.starts.end());
  return py::make_tuple(to_array(starts),
                        Array<int64_t>({pairs.size() / 2, size_t{2}}, pairs.data()),
                        to_array(cell_starts), cells);
}

Posteriors unpack(const Array<int64_t>& starts, const Array<int64_t>& pairs,
                  const Array<int64_t>& cell_starts, const Array<Cell>& cells) {
  require(starts.size() > 0, "starts must not be empty");
  Posteriors result(checked_starts(starts, starts.data()[starts.size() - 1]),
                    checked_pairs(pairs, starts.size() - 1));
  const std::vector<size_t> bounds = checked_starts(cell_starts, cells.size());
  require(bounds.size() == result.pairs.size() + 1, "each pair needs one matrix");
  for (size_t k = 0; k < result.pairs.size(); ++k) {
    const size_t count = bounds[k + 1] - bounds[k];
    const Array<Cell> view(count, cells.data() + bounds[k], cells);
    check_cells(view, result.length(result.pairs[k].x), result.length(result.pairs[k].y));
    std::copy_n(view.data(), count, result.matrices[k].reset(count));
  }
  return result;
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
             exact("witness_weights"));
  module.def("relax", &relax_all, py::arg("runtime"), py::arg("posteriors"),
             exact("witness_weights"), py::arg("threshold"));
  module.def("extend_library",
             [](const Runtime& runtime, const Posteriors& posteriors, float threshold) {
               require(threshold >= 0, "the threshold must not be negative");
               return without_gil([&] { return extend_library(runtime, posteriors, threshold); });
             });
  module.def("pack_posteriors", &pack);
  module.def("unpack_posteriors", &unpack, exact("starts"), exact("pairs"), exact("cell_starts"),
             exact("cells"));
}

}  // namespace colinea
