#include "profile/groups.hpp"

#include <algorithm>

#include "bindings/common.hpp"

namespace colinea {
namespace {

// The family's codes, starts and weights; then the members, their residues' columns and the width.
using GroupArguments = std::tuple<Array<uint8_t>, Array<int64_t>, Array<double>, Array<int64_t>,
                                  Array<int32_t>, size_t>;

// Scales the members' weights to sum to 1.
Group checked_group(const GroupArguments& arguments, size_t letters) {
  const auto& [codes, starts, weights, members, columns, width] = arguments;
  const size_t count = weights.size(), code_count = codes.size(), column_count = columns.size();
  require(size_t(starts.size()) == count + 1, "each sequence needs one weight");
  Group group{{}, width};
  group.members.reserve(members.size());
  size_t used = 0;
  double total = 0;
  for (const int64_t *k = members.data(), *end = k + members.size(); k != end; ++k) {
    require(size_t(*k) < count, "no such sequence");
    const size_t first = starts.data()[*k], last = starts.data()[*k + 1];
    require(first <= last && last <= code_count, "a sequence lies outside the codes");
    check_codes(codes.data() + first, last - first, letters);
    require(weights.data()[*k] > 0, "weights must be positive");
    group.members.push_back(
        {size_t(*k), {codes.data() + first, last - first}, columns.data() + used, 0});
    used += last - first, total += weights.data()[*k];
    require(used <= column_count, "each residue needs one column");
  }
  uint32_t outside = width == 0 || width > INT32_MAX;
  for (size_t k = 0; k < used; ++k) outside |= uint32_t(columns.data()[k]) >= uint32_t(width);
  require(!outside, "a column is outside the width");
  for (Member& member : group.members) member.weight = float(weights.data()[member.number] / total);
  return group;
}

Array<float> column_means(const GroupArguments& arguments, const Array<float>& table) {
  require(table.ndim() == 2, "the table needs a row per letter");
  const size_t letters = table.shape(0), depth = table.shape(1);
  const Group group = checked_group(arguments, letters);
  Array<float> means({group.width, depth});
  float* values = means.mutable_data();
  without_gil([&] { column_sums(group, table.data(), letters, depth, values); });
  return means;
}

py::tuple factors(const GroupArguments& arguments, const Array<float>& residue_factors,
                  const Array<bool>& is_hydrophilic) {
  require(residue_factors.size() == is_hydrophilic.size(), "both tables need a value per letter");
  const Group group = checked_group(arguments, residue_factors.size());
  Array<float> open(group.width + 1), extend(group.width + 1);
  float *opens = open.mutable_data(), *extends = extend.mutable_data();
  without_gil(
      [&] { gap_factors(group, residue_factors.data(), is_hydrophilic.data(), opens, extends); });
  return py::make_tuple(open, extend);
}

Array<Cell> mean_posteriors(const Runtime& runtime, const Posteriors& posteriors,
                            const GroupArguments& first, const GroupArguments& second) {
  const auto checked = [&](const GroupArguments& arguments) {
    Group group = checked_group(arguments, 256);
    for (const Member& member : group.members) {
      require(member.number < posteriors.sequence_count() &&
                  member.sequence.length == posteriors.length(member.number),
              "the posteriors are of another family");
    }
    return group;
  };
  const Group x = checked(first), y = checked(second);
  return to_array(without_gil([&] { return summed_posteriors(runtime, posteriors, x, y); }));
}

Array<double> aligned(const Runtime& runtime, const Posteriors& posteriors,
                      const Array<int32_t>& columns, float odds_factor) {
  require(size_t(columns.size()) == posteriors.starts.back(), "each residue needs one column");
  return to_array(without_gil(
      [&] { return aligned_posteriors(runtime, posteriors, columns.data(), odds_factor); }));
}

}  // namespace

void bind_groups(py::module_& module) {
  module.def("column_means", &column_means, exact("group"), exact("table"));
  module.def("gap_factors", &factors, exact("group"), exact("residue_factors"),
             exact("is_hydrophilic"));
  module.def("mean_posteriors", &mean_posteriors, py::arg("runtime"), py::arg("posteriors"),
             exact("first"), exact("second"));
  module.def("aligned_posteriors", &aligned, py::arg("runtime"), py::arg("posteriors"),
             exact("columns"), py::arg("odds_factor") = 1);
}

}  // namespace colinea
