// What a kernel is given by the thread that runs it.
#pragma once

#include "support/buffer.hpp"

namespace colinea {

class Team;

class Worker {
 public:
  Worker(Team& team, size_t index) : team_(team), index_(index) {}

  // From 0 up to the number of threads; for a driver's own per-thread state.
  COLINEA_INLINE size_t index() const { return index_; }

  // Kernels report their work, in DP cells, after each row. Throws once the call is cancelled.
  COLINEA_INLINE void tick(size_t cells) {
    if ((cells_ += cells) > kCellsBetweenChecks) check();
  }
  void check();

  // Uninitialised memory, kept from task to task so that its pages are not faulted in again.
  template <class T>
  COLINEA_INLINE T* scratch(size_t count) {
#if defined(__SANITIZE_ADDRESS__)
    scratch_ = Buffer<char>();  // spare room from an earlier task would hide an overrun
#endif
    return reinterpret_cast<T*>(scratch_.reset(count * sizeof(T)));
  }

 private:
  static constexpr size_t kCellsBetweenChecks = size_t{1} << 21;

  Team& team_;
  size_t index_;
  size_t cells_ = 0;
  Buffer<char> scratch_;
};

}  // namespace colinea
