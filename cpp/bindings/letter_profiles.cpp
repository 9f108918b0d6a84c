#include <algorithm>
#include <cmath>

#include "bindings/common.hpp"
#include "drivers/progressive.hpp"

namespace colinea {
namespace {

constexpr size_t kAnyCode = 256;

bool is_cost(double value) { return value >= 0 && value < 1e6; }

LetterScoring make_scoring(const Array<float>& matrix, std::array<float, 2> inner,
                           std::array<float, 2> end, float least_occupancy) {
  require(matrix.ndim() == 2 && matrix.shape(0) == matrix.shape(1) && matrix.shape(0) >= 2 &&
              matrix.shape(0) <= 32,
          "the matrix must be square, with 2 to 32 letters");
  const std::vector<float> scores(matrix.data(), matrix.data() + matrix.size());
  require(
      std::all_of(scores.begin(), scores.end(), [](float v) { return is_cost(std::fabs(v)); }) &&
          is_cost(inner[0]) && is_cost(inner[1]) && is_cost(end[0]) && is_cost(end[1]),
      "scores and costs must be under a million, and costs not negative");
  return {size_t(matrix.shape(0)), scores, inner[0], inner[1], end[0], end[1], least_occupancy};
}

py::tuple merge_joins(const Runtime& runtime, const LetterScoring& scoring,
                      const Array<uint8_t>& codes, const Array<int64_t>& starts,
                      const Array<int64_t>& pairs) {
  const auto sequences = checked_sequences(codes, starts, kAnyCode);
  require(pairs.ndim() == 2 && pairs.shape(1) == 2, "joins must have two columns");
  std::vector<Join> joins(pairs.shape(0));
  std::vector<bool> is_used(sequences.size() + joins.size());
  for (size_t k = 0; k < 2 * joins.size(); ++k) {
    const size_t child = joins[k / 2][k % 2] = pairs.data()[k];
    require(child < sequences.size() + k / 2 && !is_used[child],
            "joins must use each earlier node once");
    is_used[child] = true;
  }
  Array<int32_t> columns(codes.size());
  int32_t* output = columns.mutable_data();
  const auto widths =
      without_gil([&] { return merge_up(runtime, scoring, sequences, joins, output); });
  return py::make_tuple(columns, to_array(widths));
}

}  // namespace

void bind_letter_profiles(py::module_& module) {
  py::class_<LetterScoring>(module, "LetterScoring")
      .def(py::init(&make_scoring), exact("matrix"), py::arg("inner"), py::arg("end"),
           py::arg("least_occupancy"));
  module.def("merge_up", &merge_joins, py::arg("runtime"), py::arg("scoring"), exact("codes"),
             exact("starts"), exact("joins"));
}

}  // namespace colinea
