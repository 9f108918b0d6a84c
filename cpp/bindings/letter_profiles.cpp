#include <algorithm>
#include <cmath>

#include "bindings/common.hpp"
#include "profile/placement.hpp"
#include "profile/progressive.hpp"
#include "profile/shared_gaps.hpp"

namespace colinea {
namespace {

constexpr size_t kAnyCode = 256;  // a letter scoring takes those that it lacks as unknown

bool is_cost(double value) { return value >= 0 && value < 1e6; }

LetterScoring make_scoring(const Array<float>& matrix, double open, double extend,
                           const std::vector<float>& gap_discounts, float least_occupancy,
                           double agreement, const py::object& merging, const py::object& anchors) {
  require(matrix.ndim() == 2 && matrix.shape(0) == matrix.shape(1) && matrix.shape(0) >= 2 &&
              matrix.shape(0) <= 32,
          "the matrix must be square, with 2 to 32 letters");
  const std::vector<float> scores(matrix.data(), matrix.data() + matrix.size());
  require(
      std::all_of(scores.begin(), scores.end(), [](float v) { return is_cost(std::fabs(v)); }) &&
          is_cost(extend) && is_cost(open - extend),
      "scores and costs must be under a million, and costs not negative");
  require(gap_discounts.size() == size_t(matrix.shape(0)) &&
              std::all_of(gap_discounts.begin(), gap_discounts.end(),
                          [](float v) { return std::fabs(v) <= 1; }),
          "each letter needs a gap discount from -1 to 1");
  LetterScoring scoring{};
  scoring.letters = matrix.shape(0), scoring.matrix = scores;
  scoring.open = open, scoring.extend = extend, scoring.gap_discounts = gap_discounts;
  scoring.least_occupancy = least_occupancy, scoring.anchors.agreement = agreement;
  read_parameter(merging, "end_open", scoring.end_open);
  read_parameter(merging, "end_extend", scoring.end_extend);
  read_parameter(merging, "weight_power", scoring.weight_power);
  read_parameter(merging, "existing_open", scoring.existing_open);
  read_parameter(merging, "least_coverage", scoring.least_coverage);
  read_parameter(anchors, "shortest_anchored", scoring.shortest_anchored);
  scoring.band = band_parameters(anchors);
  read_parameter(merging, "jump", scoring.jump);
  read_parameter(merging, "longest_charged_end", scoring.longest_charged_end);
  read_parameter(anchors, "loose_end", scoring.anchors.loose_end);
  read_parameter(anchors, "consensus", scoring.consensus);
  read_parameter(anchors, "kmer_rarity", scoring.anchors.kmer_rarity);
  read_parameter(anchors, "anchor_rarity", scoring.anchors.anchor_rarity);
  read_parameter(anchors, "x_drop", scoring.anchors.x_drop);
  return scoring;
}

Array<int32_t> merge_joins(const Runtime& runtime, const LetterScoring& scoring,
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
  without_gil([&] { merge_up(runtime, scoring, sequences, joins, output); });
  return columns;
}

AlignedRows checked_rows(const Array<uint8_t>& codes, const Array<int64_t>& starts,
                         const Array<int32_t>& columns, const Array<double>& weights,
                         size_t width) {
  AlignedRows rows{checked_sequences(codes, starts, kAnyCode),
                   {},
                   {weights.data(), weights.data() + weights.size()},
                   width};
  require(
      columns.size() == codes.size() && std::all_of(columns.data(), columns.data() + columns.size(),
                                                    [&](size_t column) { return column < width; }),
      "each residue needs a column within the width");
  require(rows.weights.size() == rows.sequences.size() &&
              std::all_of(rows.weights.begin(), rows.weights.end(),
                          [](double w) { return w > 0 && is_cost(w); }),
          "each row needs a positive weight");
  for (const Sequence& row : rows.sequences)
    rows.columns.push_back(columns.data() + (row.codes - codes.data()));
  return rows;
}

Backbone make_backbone(const LetterScoring& scoring, const Array<uint8_t>& codes,
                       const Array<int64_t>& starts, const Array<int32_t>& columns,
                       const Array<double>& weights, size_t width) {
  AlignedRows rows = checked_rows(codes, starts, columns, weights, width);
  return without_gil([&] { return Backbone(scoring, std::move(rows)); });
}

Array<int32_t> place(const Backbone& backbone, const Runtime& runtime, const Array<uint8_t>& codes,
                     const Array<int64_t>& starts, const Array<int64_t>& relatives,
                     const std::vector<double>& weights, bool fragments) {
  const auto sequences = checked_sequences(codes, starts, kAnyCode);
  require(relatives.ndim() == 2 && size_t(relatives.shape(0)) == sequences.size() &&
              std::all_of(relatives.data(), relatives.data() + relatives.size(),
                          [&](size_t row) { return row < backbone.row_count(); }),
          "each sequence needs a list of the backbone's rows");
  require(weights.size() >= size_t(relatives.shape(1)), "each relative needs a weight");
  Array<int32_t> columns(codes.size());
  int32_t* output = columns.mutable_data();
  without_gil([&] {
    backbone.place(runtime, sequences, relatives.data(), relatives.shape(1), weights.data(),
                   fragments, output);
  });
  return columns;
}

py::tuple pack_placed(const Array<int32_t>& placed, const Array<int64_t>& starts, size_t width) {
  const auto bounds = checked_starts(starts, placed.size());
  for (size_t row = 0; row + 1 < bounds.size(); ++row) {
    int64_t last = -1;
    for (size_t k = bounds[row]; k < bounds[row + 1]; ++k) {
      if (placed.data()[k] < 0) continue;
      require(placed.data()[k] > last && size_t(placed.data()[k]) < width,
              "placed columns must rise within the width");
      last = placed.data()[k];
    }
  }
  return to_tuple(pack_insertions(placed.data(), bounds, width));
}

Array<int32_t> gather_gaps(const Runtime& runtime, const Array<uint8_t>& codes,
                           const Array<int64_t>& starts, const Array<int32_t>& columns,
                           size_t width) {
  const auto rows = checked_sequences(codes, starts, kAnyCode);
  require(
      columns.size() == codes.size() && std::all_of(columns.data(), columns.data() + columns.size(),
                                                    [&](size_t column) { return column < width; }),
      "each residue needs a column within the width");
  Array<int32_t> gathered(columns.size(), columns.data());
  int32_t* output = gathered.mutable_data();
  without_gil([&] {
    parallel_for(runtime, 1, 0,
                 [&](size_t, Worker& worker) { gather_shared_gaps(rows, output, width, worker); });
  });
  return gathered;
}

}  // namespace

void bind_letter_profiles(py::module_& module) {
  py::class_<LetterScoring>(module, "LetterScoring")
      .def(py::init(&make_scoring), exact("matrix"), py::arg("open"), py::arg("extend"),
           py::arg("gap_discounts"), py::arg("least_occupancy"), py::arg("agreement"),
           py::arg("merging"), py::arg("anchors"));
  py::class_<Backbone>(module, "Backbone")
      .def(py::init(&make_backbone), py::arg("scoring"), exact("codes"), exact("starts"),
           exact("columns"), exact("weights"), py::arg("width"), py::keep_alive<1, 3>(),
           py::keep_alive<1, 5>())
      .def("place", &place, py::arg("runtime"), exact("codes"), exact("starts"), exact("relatives"),
           py::arg("weights"), py::arg("fragments"))
      .def("merge_with", [](const Backbone& self, const Runtime& runtime, const Backbone& other) {
        require(self.letters() == other.letters(), "the alphabets differ");
        return to_tuple(without_gil([&] { return self.merge_with(runtime, other); }));
      });
  module.def("pack_insertions", &pack_placed, exact("placed"), exact("starts"), py::arg("width"));
  module.def("gather_shared_gaps", &gather_gaps, py::arg("runtime"), exact("codes"),
             exact("starts"), exact("columns"), py::arg("width"));
  module.def("merge_up", &merge_joins, py::arg("runtime"), py::arg("scoring"), exact("codes"),
             exact("starts"), exact("joins"));
}

}  // namespace colinea
