// Chooses an integer type for pairwise DP before it starts, so that nothing can overflow.
//
// Both pairwise kernels add extend * (i + j) to the score of cell (i, j). A match then gains
// 2 extend, and a gap of any length costs open - extend once.
#pragma once

#include "pairwise/kernels/gotoh.hpp"
#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {

// Below every score, and still in range after a gap cost is taken from it.
template <class T>
constexpr T kImpossible = -(T{1} << (8 * sizeof(T) - 2));

COLINEA_INLINE size_t longest(const Sequence* sequences, size_t count) {
  size_t length = 0;
  for (size_t k = 0; k < count; ++k) length = max(length, sequences[k].length);
  return length;
}

// Calls run with the mode as a type, whose `value` is known to the compiler.
template <class Run>
COLINEA_INLINE void with_mode(Mode mode, Run run) {
  if (mode == Mode::kGlobal) return run(std::integral_constant<Mode, Mode::kGlobal>());
  if (mode == Mode::kLocal) return run(std::integral_constant<Mode, Mode::kLocal>());
  return run(std::integral_constant<Mode, Mode::kSemiGlobal>());
}

// Calls run(T{}) with a type T that holds every score of `rows` residues against `columns`.
template <class Run>
COLINEA_INLINE auto with_score_type(const Scoring& scoring, size_t rows, size_t columns, Run run) {
  constexpr size_t kPadding = 32;
  const double matched = max<double>(scoring.highest, 0) * (min(rows, columns) + 1);
  const double highest = matched + double(scoring.extend) * (rows + columns + kPadding);
  const double lowest = 4.0 * scoring.open - min<double>(scoring.lowest, 0);
  if (highest < INT16_MAX && lowest < -kImpossible<int16_t>) return run(int16_t{});
  if (highest < INT32_MAX && lowest < -kImpossible<int32_t>) return run(int32_t{});
  return run(int64_t{});
}

}  // namespace colinea::COLINEA_TARGET
