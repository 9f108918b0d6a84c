#include "posterior/posteriors.hpp"

#include "bindings/common.hpp"

namespace colinea {
namespace {

void require_same_pairs(const Posteriors& first, const Posteriors& second) {
  const auto same = [](Pair a, Pair b) { return a.x == b.x && a.y == b.y; };
  require(
      first.starts == second.starts && std::equal(first.pairs.begin(), first.pairs.end(),
                                                  second.pairs.begin(), second.pairs.end(), same),
      "both sets must cover the same pairs");
}

Posteriors blend(const Runtime& runtime, const Posteriors& first, const Posteriors& second,
                 float threshold) {
  require_same_pairs(first, second);
  require(threshold >= 0, "the threshold must not be negative");
  return without_gil([&] { return root_mean_square(runtime, first, second, threshold); });
}

Array<int64_t> pair_array(const Posteriors& posteriors) {
  Array<int64_t> pairs({posteriors.pairs.size(), size_t{2}});
  int64_t* next = pairs.mutable_data();
  for (const Pair& pair : posteriors.pairs) *next++ = pair.x, *next++ = pair.y;
  return pairs;
}

// As plain arrays, for another process: starts, pairs, where each pair's cells start, and cells.
py::tuple pack(const Posteriors& posteriors) {
  std::vector<int64_t> cell_starts{0};
  Array<Cell> cells(posteriors.cell_count());
  for (const Cells& matrix : posteriors.matrices) {
    std::copy(matrix.begin(), matrix.end(), cells.mutable_data() + cell_starts.back());
    cell_starts.push_back(cell_starts.back() + matrix.size());
  }
  const std::vector<int64_t> starts(posteriors.starts.begin(), posteriors.starts.end());
  return py::make_tuple(to_array(starts), pair_array(posteriors), to_array(cell_starts), cells);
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

void bind_posteriors(py::module_& module) {
  py::class_<Posteriors>(module, "Posteriors")
      .def_property_readonly("pairs", &pair_array)
      .def_property_readonly("cell_count", &Posteriors::cell_count)
      .def("cells",
           [](const Posteriors& self, size_t pair) { return to_array(self.matrices.at(pair)); });
  module.def("fill_holes", [](Posteriors& posteriors, const Posteriors& other) {
    require_same_pairs(posteriors, other);
    without_gil([&] { fill_holes(posteriors, other); });
  });
  module.def("root_mean_square", &blend);
  module.def("expected_matches", [](const Runtime& runtime, const Posteriors& posteriors) {
    return to_array(without_gil([&] { return expected_matches(runtime, posteriors); }));
  });
  module.def("pack_posteriors", &pack);
  module.def("unpack_posteriors", &unpack, exact("starts"), exact("pairs"), exact("cell_starts"),
             exact("cells"));
}

}  // namespace colinea
