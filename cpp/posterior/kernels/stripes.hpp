// Farrar's striping: a DP row cut into 16 stripes of `depth` consecutive columns, one stripe per
// lane. A vector then holds no two neighbours, and a recurrence along the row runs down the
// stripes, with one carry from each to the next. There are 16 on every target, so all add their
// numbers in one order.
#pragma once

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {

constexpr size_t kStripes = 16;

// How many vectors it takes to hold one value for each stripe.
template <class T>
constexpr size_t kParts = kStripes / kLanes<T>;

template <class T>
struct PerStripe {
  Vector<T> part[kParts<T>];

  // Moves each value kCount stripes onward (to higher columns, or lower ones); zeros come in.
  template <bool kForward, size_t kCount>
  COLINEA_INLINE PerStripe moved() const {
    constexpr int kWhole = kCount / kLanes<T>, kRest = kCount % kLanes<T>;
    PerStripe result;
    for (int p = 0; p < int(kParts<T>); ++p) {
      result.part[p] =
          kForward ? window<T, kLanes<T> - kRest>(or_zero(p - kWhole - 1), or_zero(p - kWhole))
                   : window<T, kRest>(or_zero(p + kWhole), or_zero(p + kWhole + 1));
    }
    return result;
  }

  COLINEA_INLINE T sum() const {
    T values[kStripes], total = 0;
    __builtin_memcpy(values, part, sizeof values);
    for (T value : values) total += value;
    return total;
  }

  COLINEA_INLINE T largest() const {
    T values[kStripes], best = 0;
    __builtin_memcpy(values, part, sizeof values);
    for (T value : values) best = max(best, value);
    return best;
  }

  COLINEA_INLINE bool exceeds(T limit) const {
    Vector<T> best = part[0];
    for (size_t p = 1; p < kParts<T>; ++p) best = max(best, part[p]);
    return greater_bits<T>(best, broadcast(limit));
  }

 private:
  COLINEA_INLINE Vector<T> or_zero(int p) const {
    return p >= 0 && p < int(kParts<T>) ? part[p] : Vector<T>{};
  }
};

// A row is `vectors` vectors: all of the first part, from the top of its stripes, then the next.
template <class T>
struct StripedLayout {
  explicit StripedLayout(size_t length)
      : length(length), depth(divide_up(length, kStripes)), vectors(depth * kParts<T>) {}

  // Calls visit(column, index of its element in a row) for each column, padding excluded.
  template <class Visit>
  COLINEA_INLINE void for_each_column(Visit visit) const {
    for (size_t stripe = 0, column = 0; column < length; ++stripe) {
      for (size_t level = 0; level < depth && column < length; ++level, ++column) {
        visit(column, element(stripe, level));
      }
    }
  }

  COLINEA_INLINE size_t element(size_t stripe, size_t level) const {
    return (stripe / kLanes<T> * depth + level) * kLanes<T> + stripe % kLanes<T>;
  }

  size_t length, depth, vectors;
};

}  // namespace colinea::COLINEA_TARGET
