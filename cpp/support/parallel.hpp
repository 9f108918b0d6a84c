// Threads are made for one call and joined before it returns, so a fork never inherits a pool.
#pragma once

#include <functional>
#include <utility>

#include "simd/dispatch.hpp"
#include "support/worker.hpp"

namespace colinea {

struct Runtime {
  size_t threads;
  Target target;
  // Called on the calling thread about every 50 ms with (tasks done, tasks). It cancels the work by
  // throwing.
  std::function<void(size_t, size_t)> poll;

  // How many threads pay for their start on `cells` DP cells, or on work that takes as long.
  size_t threads_for(double cells) const;
};

// Runs task(0) to task(count - 1), started in that order, with denormals flushed to zero.
// `cells` estimates their summed work. The first exception stops all threads and is rethrown.
void parallel_for(const Runtime& runtime, size_t count, double cells,
                  const std::function<void(size_t, Worker&)>& task);

// Returns task(worker), run on the calling thread as one task of parallel_for.
template <class Task>
auto run_alone(const Runtime& runtime, Task task) {
  decltype(task(std::declval<Worker&>())) result{};
  parallel_for(runtime, 1, 0, [&](size_t, Worker& worker) { result = task(worker); });
  return result;
}

}  // namespace colinea
