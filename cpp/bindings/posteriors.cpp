#include "posterior/posteriors.hpp"

#include "bindings/common.hpp"
#include "posterior/priors.hpp"

namespace colinea {
namespace {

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

void mark_shared(const Runtime& runtime, const Array<int32_t>& columns, float value,
                 Posteriors& matrices) {
  require(size_t(columns.size()) == matrices.starts.back(), "each residue needs one column");
  without_gil([&] { mark_shared_columns(runtime, columns.data(), value, matrices); });
}

void add_contacts(const Runtime& runtime, const Array<int64_t>& starts, const Array<Contact>& list,
                  const Posteriors& current, float least, float most, Posteriors& priors) {
  require_same_pairs(current, priors);
  require(&current != &priors && least >= 0 && most <= 30, "priors must be from 0 to 30 bits");
  const Contacts contacts{checked_starts(starts, list.size()), list.data()};
  require(contacts.starts.size() == current.starts.back() + 1, "each residue needs its contacts");
  for (size_t s = 0; s < current.sequence_count(); ++s) {
    require(std::all_of(list.data() + contacts.starts[current.starts[s]],
                        list.data() + contacts.starts[current.starts[s + 1]],
                        [&](const Contact& each) {
                          return size_t(each.other) < current.length(s) && each.weight >= 0;
                        }),
            "a contact needs a residue of its own sequence, and a weight from 0");
  }
  without_gil([&] { add_contact_odds(runtime, contacts, current, least, most, priors); });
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
  PYBIND11_NUMPY_DTYPE(Contact, other, weight, distance);
  module.attr("CONTACT") = py::dtype::of<Contact>();
  module.def("mark_shared_columns", &mark_shared, py::arg("runtime"), exact("columns"),
             py::arg("value"), py::arg("matrices"));
  module.def("add_contact_odds", &add_contacts, py::arg("runtime"), exact("starts"),
             exact("contacts"), py::arg("current"), py::arg("least"), py::arg("most"),
             py::arg("priors"));
  module.def("root_mean_square", &blend);
  module.def("expected_matches", [](const Runtime& runtime, const Posteriors& posteriors) {
    return to_array(without_gil([&] { return expected_matches(runtime, posteriors); }));
  });
  module.def("pack_posteriors", &pack);
  module.def("unpack_posteriors", &unpack, exact("starts"), exact("pairs"), exact("cell_starts"),
             exact("cells"));
}

}  // namespace colinea
