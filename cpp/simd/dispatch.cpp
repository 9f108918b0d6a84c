#include "simd/dispatch.hpp"

namespace colinea {

// The features tested are those that CMakeLists.txt enables for each target.
Target best_target() {
#if defined(__x86_64__)
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512vnni");
  if (has_avx2) return has_avx512 ? kAvx512 : kAvx2;
#endif
  return kBaseline;
}

}  // namespace colinea
