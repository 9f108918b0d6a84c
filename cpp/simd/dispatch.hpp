// Each file in a kernels/ folder is compiled once per instruction set, into that set's namespace.
// COLINEA_KERNEL declares a kernel in all of them, and a table: kernel[target](arguments).
#pragma once

namespace colinea {

enum Target { kBaseline, kAvx2, kAvx512 };

Target best_target();

#if defined(__x86_64__)
#define COLINEA_KERNEL(Result, name, parameters) \
  namespace baseline {                           \
  Result name parameters;                        \
  }                                              \
  namespace avx2 {                               \
  Result name parameters;                        \
  }                                              \
  namespace avx512 {                             \
  Result name parameters;                        \
  }                                              \
  constexpr decltype(&baseline::name) name[] = {baseline::name, avx2::name, avx512::name}
#else
#define COLINEA_KERNEL(Result, name, parameters) \
  namespace baseline {                           \
  Result name parameters;                        \
  }                                              \
  constexpr decltype(&baseline::name) name[] = {baseline::name}
#endif

}  // namespace colinea
