// Checked views of Python's arrays. Everything is checked before the GIL is released.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <vector>

#include "bindings/gil.hpp"
#include "pairwise/kernels/gotoh.hpp"
#include "posterior/posteriors.hpp"
#include "profile/banded.hpp"
#include "profile/merge_columns.hpp"
#include "support/parallel.hpp"

namespace colinea {

namespace py = pybind11;

// One more code is needed, for padding.
constexpr size_t kMostLetters = 255;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// An argument that must arrive as the right array, and is never copied into one.
inline py::arg exact(const char* name) { return py::arg(name).noconvert(); }

inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

// One number from a table of engine/parameters.py.
template <class T>
void read_parameter(const py::handle& table, const char* name, T& value) {
  value = table.attr(name).cast<T>();
}

inline BandParameters band_parameters(const py::handle& table) {
  BandParameters band;
  read_parameter(table, "margin", band.margin);
  read_parameter(table, "widest", band.widest);
  return band;
}

template <class Container>
auto to_array(const Container& values) {
  using T = std::decay_t<decltype(values[0])>;
  Array<T> array(values.size());  // given the data, NumPy would copy records one at a time
  std::copy_n(values.data(), values.size(), array.mutable_data());
  return array;
}

// fill(values) runs without the GIL.
template <class Fill>
Array<double> square_table(size_t size, Fill fill) {
  Array<double> table({size, size});
  double* values = table.mutable_data();
  without_gil([&] { fill(values); });
  return table;
}

inline py::tuple to_tuple(const ColumnMerge& merge) {
  return py::make_tuple(to_array(merge.x), to_array(merge.y), merge.width);
}

// What Python holds of a Scoring.
class OwnedScoring {
 public:
  OwnedScoring(const Array<int64_t>& matrix, int64_t open, int64_t extend);
  OwnedScoring(const OwnedScoring&) = delete;

  Scoring view;

 private:
  std::vector<int64_t> matrix_;
};

inline std::vector<Pair> checked_pairs(const Array<int64_t>& pairs, size_t count) {
  require(pairs.ndim() == 2 && pairs.shape(1) == 2, "pairs must have two columns");
  std::vector<Pair> list;
  for (const int64_t *pair = pairs.data(), *end = pair + pairs.size(); pair != end; pair += 2) {
    require(size_t(pair[0]) < count && size_t(pair[1]) < count, "a pair names a missing sequence");
    list.push_back({uint32_t(pair[0]), uint32_t(pair[1])});
  }
  return list;
}

inline void require_same_pairs(const Posteriors& first, const Posteriors& second) {
  const auto same = [](Pair a, Pair b) { return a.x == b.x && a.y == b.y; };
  require(
      first.starts == second.starts && std::equal(first.pairs.begin(), first.pairs.end(),
                                                  second.pairs.begin(), second.pairs.end(), same),
      "both sets must cover the same pairs");
}

void check_codes(const uint8_t* codes, size_t count, size_t letters);
void check_cells(const Array<Cell>& cells, size_t rows, size_t columns);

// Checks that `starts` rises from 0 to `total`.
std::vector<size_t> checked_starts(const Array<int64_t>& starts, size_t total);
std::vector<Sequence> checked_sequences(const Array<uint8_t>& codes, const Array<int64_t>& starts,
                                        size_t letters);

void bind_runtime(py::module_& module);
void bind_pairwise(py::module_& module);
void bind_posteriors(py::module_& module);
void bind_models(py::module_& module);
void bind_networks(py::module_& module);
void bind_consistency(py::module_& module);
void bind_merging(py::module_& module);
void bind_spanning_trees(py::module_& module);
void bind_letter_profiles(py::module_& module);
void bind_comparisons(py::module_& module);
void bind_groups(py::module_& module);
void bind_strands(py::module_& module);
void bind_coding(py::module_& module);

}  // namespace colinea
