// Plain data shared by the kernels. Every index counts from 0.
#pragma once

#include "simd/dispatch.hpp"
#include "support/buffer.hpp"
#include "support/worker.hpp"

namespace colinea {

// Residues as codes below the alphabet's size.
struct Sequence {
  const uint8_t* codes;
  size_t length;
};

// Two sequences of a family, by their numbers.
struct Pair {
  uint32_t x, y;
};

// One column of an alignment of x (the rows of a DP matrix) with y (its columns).
enum Step : uint8_t { kBoth, kOnlyX, kOnlyY };
using Path = Buffer<Step>;

// A sparse matrix, as its non-zero cells in order of row. Within a row the order is arbitrary.
struct Cell {
  uint32_t row, column;
  float value;
};
using Cells = Buffer<Cell>;

}  // namespace colinea
