#include <algorithm>
#include <cmath>

#include "bindings/common.hpp"
#include "pairwise/kernels/chain.hpp"
#include "profile/supported_merge.hpp"

namespace colinea {
namespace {

py::tuple merge_by_best_chain(const Runtime& runtime, const Array<Cell>& cells, size_t rows,
                              size_t columns, bool pack) {
  check_cells(cells, rows, columns);
  Cells chain;
  const float score = without_gil([&] {
    return run_alone(runtime, [&](Worker& worker) {
      return best_chain[runtime.target](cells.data(), cells.size(), columns, &chain, worker);
    });
  });
  return py::make_tuple(score, to_tuple(merge_by_chain(chain, rows, columns, pack)));
}

py::tuple merge_supported(const Runtime& runtime, const Array<Cell>& cells,
                          const Array<float>& first, const Array<float>& second, float gap,
                          const py::object& anchors) {
  const Occupancy x{first.data(), size_t(first.size())}, y{second.data(), size_t(second.size())};
  check_cells(cells, x.length, y.length);
  require(gap >= 0, "a gap's cost must not be negative");
  const BandParameters band = band_parameters(anchors);
  return to_tuple(merge_by_path(without_gil([&] {
    return run_alone(runtime, [&](Worker& worker) {
      return merge_by_support(runtime.target, cells.data(), cells.size(), x, y, gap, band, worker);
    });
  })));
}

// Features, occupancy, opening costs and extension costs.
using ProfileArrays = std::array<Array<float>, 4>;

// Anything larger could reach the kernel's mark for an impossible cell.
bool is_moderate(float value) { return std::fabs(value) < 1e6f; }

Profile checked_profile(const ProfileArrays& arrays) {
  const auto& [features, occupancy, open, extend] = arrays;
  require(features.ndim() == 2 && occupancy.size() == features.shape(0) &&
              open.size() == occupancy.size() + 1 && extend.size() == open.size(),
          "a profile needs features and occupancy per column, and gap costs per junction");
  for (const Array<float>& array : arrays) {
    const bool may_be_negative = &array == &arrays[0];
    require(std::all_of(array.data(), array.data() + array.size(),
                        [&](float v) { return is_moderate(v) && (may_be_negative || v >= 0); }),
            "a profile's values must be under a million, and only its features negative");
  }
  return {features.data(), occupancy.data(), open.data(), extend.data(), size_t(occupancy.size())};
}

py::tuple merge_profiles(const Runtime& runtime, const ProfileArrays& first,
                         const ProfileArrays& second, const Array<Cell>& bonus, bool weighted,
                         float jump, size_t most_cells) {
  const Profile x = checked_profile(first), y = checked_profile(second);
  const size_t depth = first[0].shape(1);
  require(size_t(second[0].shape(1)) == depth, "both profiles need the same number of features");
  check_cells(bonus, x.length, y.length);
  require(std::all_of(bonus.data(), bonus.data() + bonus.size(),
                      [](const Cell& cell) { return is_moderate(cell.value); }),
          "a bonus must be under a million");
  require(jump >= 0 && is_moderate(jump), "a jump must cost from 0 to a million");
  const ProfileProblem problem{x,
                               y,
                               depth,
                               weighted ? Opening::kWeighted : Opening::kSummed,
                               nullptr,
                               bonus.data(),
                               size_t(bonus.size()),
                               most_cells,
                               jump};
  const ProfileAlignment result = without_gil([&] {
    return run_alone(
        runtime, [&](Worker& worker) { return align_profiles[runtime.target](problem, worker); });
  });
  return py::make_tuple(result.score, to_tuple(merge_by_path(result.path)));
}

}  // namespace

void bind_merging(py::module_& module) {
  module.def("merge_by_best_chain", &merge_by_best_chain, py::arg("runtime"), exact("cells"),
             py::arg("rows"), py::arg("columns"), py::arg("pack") = true);
  module.def("merge_by_support", &merge_supported, py::arg("runtime"), exact("cells"),
             exact("first"), exact("second"), py::arg("gap"), py::arg("anchors"));
  module.def("merge_profiles", &merge_profiles, py::arg("runtime"), exact("first"), exact("second"),
             exact("bonus"), py::arg("weighted") = false, py::arg("jump") = 0,
             py::arg("most_cells") = ProfileProblem{}.most_cells);
}

}  // namespace colinea
