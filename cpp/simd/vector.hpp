// The vector layer: the compiler's vector extensions at the width of the target being compiled.
// Only files in kernels/ include it.
#pragma once

#include <type_traits>
#include <utility>

#include "support/buffer.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace colinea::COLINEA_TARGET {

#if defined(__AVX512F__)
constexpr size_t kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr size_t kVectorBytes = 32;
#else
constexpr size_t kVectorBytes = 16;
#endif

template <class T>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kVectorBytes)));
};
// No CPU has vectors of long double, so a scalar stands in as a vector of one lane.
template <>
struct VectorOf<long double> {
  using Type = long double;
};

template <class T>
using Vector = typename VectorOf<T>::Type;
template <class T>
constexpr size_t kLanes = sizeof(Vector<T>) / sizeof(T);

COLINEA_INLINE constexpr size_t divide_up(size_t count, size_t unit) {
  return (count + unit - 1) / unit;
}

template <class T>
COLINEA_INLINE Vector<T> broadcast(T value) {
  return value - Vector<T>{};  // x - 0 is x for every float, so it compiles to nothing
}

// Neither needs an aligned address.
template <class T>
COLINEA_INLINE Vector<T> load(const T* source) {
  Vector<T> vector;
  __builtin_memcpy(&vector, source, sizeof vector);
  return vector;
}
template <class T>
COLINEA_INLINE void store(T* destination, Vector<T> vector) {
  __builtin_memcpy(destination, &vector, sizeof vector);
}

// Converts each lane to another type of its size.
template <class To, class V>
COLINEA_INLINE Vector<To> convert(V vector) {
  Vector<To> result;
  for (size_t lane = 0; lane < kLanes<To>; ++lane) result[lane] = To(vector[lane]);
  return result;
}

template <class To, class From>
COLINEA_INLINE To same_bits(From value) {
  To result;
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
}

// These serve scalars too.
template <class V>
COLINEA_INLINE V max(V a, V b) {
  return a > b ? a : b;
}
template <class V>
COLINEA_INLINE V min(V a, V b) {
  return a < b ? a : b;
}

// Lane k of the result is lane kIndex[k] of `low` and `high` laid end to end.
template <size_t... kIndex, class V>
COLINEA_INLINE V shuffle(V low, V high) {
#if defined(__clang__)
  return __builtin_shufflevector(low, high, kIndex...);
#else
  return __builtin_shuffle(low, high, decltype(low < high){kIndex...});
#endif
}

template <size_t kStart, size_t kStep, class V, size_t... kLane>
COLINEA_INLINE V select_lanes(V low, V high, std::index_sequence<kLane...>) {
  return shuffle<(kStart + kStep * kLane)...>(low, high);
}

// The vector that starts at lane kStart of `low` and runs on into `high`.
template <class T, size_t kStart>
COLINEA_INLINE Vector<T> window(Vector<T> low, Vector<T> high) {
  if constexpr (kStart == 0) {
    return low;
  } else if constexpr (kStart == kLanes<T>) {
    return high;
  } else {
    return select_lanes<kStart, 1>(low, high, std::make_index_sequence<kLanes<T>>());
  }
}

// Moves each lane up by kCount; the top lanes of `fill` come in at the bottom.
template <class T, size_t kCount = 1>
COLINEA_INLINE Vector<T> shift_up(Vector<T> vector, Vector<T> fill) {
  return window<T, kLanes<T> - kCount>(fill, vector);
}

template <class T>
COLINEA_INLINE Vector<T> broadcast_last(Vector<T> vector) {
  return select_lanes<kLanes<T> - 1, 0>(vector, vector, std::make_index_sequence<kLanes<T>>());
}

// Lane k becomes the largest of lanes 0 to k. `lowest` must exceed none of them.
template <class T, size_t kCount = 1>
COLINEA_INLINE Vector<T> prefix_max(Vector<T> vector, Vector<T> lowest) {
  if constexpr (kCount == kLanes<T>) {
    return vector;
  } else {
    return prefix_max<T, 2 * kCount>(max(vector, shift_up<T, kCount>(vector, lowest)), lowest);
  }
}

// Each lane of a and b is two 16-bit integers; returns a.low * b.low + a.high * b.high.
COLINEA_INLINE Vector<int32_t> multiply_pairs(Vector<int32_t> a, Vector<int32_t> b) {
#if defined(__AVX512BW__)
  return Vector<int32_t>(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif defined(__AVX2__)
  return Vector<int32_t>(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
  return Vector<int32_t>(_mm_madd_epi16(__m128i(a), __m128i(b)));
#elif defined(__aarch64__)
  const auto x = int16x8_t(a), y = int16x8_t(b);
  return Vector<int32_t>(
      vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y)));
#else
  const auto low = [](Vector<int32_t> v) {
    return Vector<int32_t>(Vector<uint32_t>(v) << 16) >> 16;
  };
  return low(a) * low(b) + (a >> 16) * (b >> 16);
#endif
}

// sums + multiply_pairs(a, b), which some CPUs do in one step.
COLINEA_INLINE Vector<int32_t> add_pair_products(Vector<int32_t> sums, Vector<int32_t> a,
                                                 Vector<int32_t> b) {
#if defined(__AVX512VNNI__)
  return Vector<int32_t>(_mm512_dpwssd_epi32(__m512i(sums), __m512i(a), __m512i(b)));
#else
  return sums + multiply_pairs(a, b);
#endif
}

// Bit k is set when a[k] > b[k].
template <class T>
COLINEA_INLINE unsigned greater_bits(Vector<T> a, Vector<T> b) {
  if constexpr (kLanes<T> == 1) {
    return a > b;
#if defined(__AVX512F__)
  } else if constexpr (std::is_same_v<T, float>) {
    return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
#elif defined(__AVX2__)
  } else if constexpr (std::is_same_v<T, float>) {
    return _mm256_movemask_ps(__m256(a > b));
  } else if constexpr (std::is_same_v<T, double>) {
    return _mm256_movemask_pd(__m256d(a > b));
#elif defined(__SSE2__)
  } else if constexpr (std::is_same_v<T, float>) {
    return _mm_movemask_ps(__m128(a > b));
#elif defined(__aarch64__)
  } else if constexpr (std::is_same_v<T, float>) {
    return vaddvq_u32(uint32x4_t(a > b) & uint32x4_t{1, 2, 4, 8});
#endif
  } else {
    const auto greater = a > b;
    unsigned bits = 0;
    for (size_t lane = 0; lane < kLanes<T>; ++lane) bits |= unsigned(greater[lane] & 1) << lane;
    return bits;
  }
}

}  // namespace colinea::COLINEA_TARGET
