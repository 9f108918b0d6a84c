// Checked views of Python's arrays. Everything is checked before the GIL is released.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <vector>

#include "drivers/merge_columns.hpp"
#include "kernels/types.hpp"
#include "support/parallel.hpp"

namespace colinea {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// An argument that must arrive as the right array, and is never copied into one.
inline py::arg exact(const char* name) { return py::arg(name).noconvert(); }

inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release release;
  return work();
}

template <class Container>
auto to_array(const Container& values) {
  using T = std::decay_t<decltype(values[0])>;
  return Array<T>(values.size(), values.data());
}

inline py::tuple to_tuple(const ColumnMerge& merge) {
  return py::make_tuple(to_array(merge.x), to_array(merge.y), merge.width);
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
void bind_consistency(py::module_& module);
void bind_merging(py::module_& module);

}  // namespace colinea
