#include "bindings/common.hpp"

#include <algorithm>

namespace colinea {

OwnedScoring::OwnedScoring(const Array<int64_t>& matrix, int64_t open, int64_t extend)
    : matrix_(matrix.data(), matrix.data() + matrix.size()) {
  // Keeps 64-bit scores in range for any sequence that fits in memory.
  constexpr int64_t kLargest = int64_t{1} << 31;
  require(matrix.ndim() == 2 && matrix.shape(0) == matrix.shape(1), "the matrix must be square");
  const size_t letters = matrix.shape(0);
  require(letters > 0 && letters <= kMostLetters, "the matrix must have 1 to 255 letters");
  require(open >= extend && extend >= 0, "gap costs must satisfy open >= extend >= 0");
  const auto [lowest, highest] = std::minmax_element(matrix_.begin(), matrix_.end());
  require(*lowest > -kLargest && std::max(*highest, open) < kLargest, "a score is too large");
  view = {matrix_.data(), letters, open, extend, *lowest, *highest};
}

void check_codes(const uint8_t* codes, size_t count, size_t letters) {
  uint8_t highest = 0;
  for (size_t k = 0; k < count; ++k) highest = std::max(highest, codes[k]);
  require(highest < letters, "a residue code is outside the alphabet");
}

void check_cells(const Array<Cell>& cells, size_t rows, size_t columns) {
  uint32_t previous_row = 0;
  for (const Cell *cell = cells.data(), *end = cell + cells.size(); cell != end; ++cell) {
    require(cell->row >= previous_row, "cells must be in order of row");
    require(cell->row < rows && cell->column < columns, "a cell is outside the matrix");
    previous_row = cell->row;
  }
}

std::vector<size_t> checked_starts(const Array<int64_t>& starts, size_t total) {
  const int64_t *first = starts.data(), *last = first + starts.size();
  require(first != last && *first == 0 && size_t(last[-1]) == total && std::is_sorted(first, last),
          "starts must rise from 0 to the number of residues");
  return {first, last};
}

std::vector<Sequence> checked_sequences(const Array<uint8_t>& codes, const Array<int64_t>& starts,
                                        size_t letters) {
  check_codes(codes.data(), codes.size(), letters);
  const std::vector<size_t> bounds = checked_starts(starts, codes.size());
  std::vector<Sequence> sequences;
  for (size_t k = 0; k + 1 < bounds.size(); ++k) {
    sequences.push_back({codes.data() + bounds[k], bounds[k + 1] - bounds[k]});
  }
  return sequences;
}

}  // namespace colinea
