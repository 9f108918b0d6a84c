#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace colinea {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kPollInterval = std::chrono::milliseconds(50);
constexpr double kCellsPerThread = 1.5e5;

struct Cancelled {};

// Sets whether denormals are flushed to zero, for a scope. Scaled forward-backward crawls without
// flushing, and the host interpreter must never see it.
class DenormalMode {
 public:
  explicit DenormalMode(bool flush) : saved_(read()) {
    write(flush ? saved_ | kFlush : saved_ & ~kFlush);
  }
  ~DenormalMode() { write(saved_); }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlush = 0x8040;  // FTZ and DAZ
  static uint64_t read() { return _mm_getcsr(); }
  static void write(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr uint64_t kFlush = 1 << 24;  // FZ
  static uint64_t read() {
    uint64_t mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
  static constexpr uint64_t kFlush = 0;
  static uint64_t read() { return 0; }
  static void write(uint64_t) {}
#endif
  uint64_t saved_;
};

}  // namespace

// The threads of one parallel_for. Worker 0 is the caller, the only one that may poll.
class Team {
 public:
  Team(const Runtime& runtime, size_t count, const std::function<void(size_t, Worker&)>& task)
      : runtime_(runtime), count_(count), task_(task) {}

  void run(size_t threads) {
    std::vector<std::thread> helpers;
    helpers.reserve(threads);
    try {
      for (size_t index = 1; index < threads; ++index) {
        helpers.emplace_back([this, index] { help(index); });
      }
    } catch (const std::exception&) {
      // The process has no room for more threads; those that did start share the work.
    }
    guarded([&] { work(0); });
    guarded([&] { wait_for(helpers.size()); });
    for (auto& helper : helpers) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

  void check(size_t worker_index) {
    if (stopped_) throw Cancelled();
    if (worker_index != 0 || Clock::now() < next_poll_) return;
    const DenormalMode host_mode(false);
    runtime_.poll(done_, count_);
    next_poll_ = Clock::now() + kPollInterval;
  }

 private:
  void work(size_t index) {
    // A thread's first use of exceptions allocates, and glibc aborts if that fails, so it must not
    // be left until memory has run out.
    std::current_exception();
    const DenormalMode kernel_mode(true);
    Worker worker(*this, index);
    for (size_t task; (task = next_++) < count_; ++done_) {
      task_(task, worker);
      worker.check();
    }
  }

  void help(size_t index) {
    guarded([&] { work(index); });
    const std::lock_guard lock(mutex_);
    ++helpers_finished_;
    finished_.notify_one();
  }

  void wait_for(size_t helpers) {
    std::unique_lock lock(mutex_);
    while (!finished_.wait_for(lock, kPollInterval, [&] { return helpers_finished_ == helpers; })) {
      lock.unlock();
      check(0);
      lock.lock();
    }
  }

  template <class Body>
  void guarded(Body body) {
    try {
      body();
    } catch (...) {
      // This team's own Cancelled is never the first. That of a team around it must pass on.
      if (!stopped_.exchange(true)) failure_ = std::current_exception();
    }
  }

  const Runtime& runtime_;
  const size_t count_;
  const std::function<void(size_t, Worker&)>& task_;
  std::atomic<size_t> next_{0}, done_{0};
  std::atomic<bool> stopped_{false};
  std::exception_ptr failure_;
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  std::mutex mutex_;
  std::condition_variable finished_;
  size_t helpers_finished_ = 0;
};

void Worker::check() {
  cells_ = 0;
  team_.check(index_);
}

size_t Runtime::threads_for(double cells) const {
  return static_cast<size_t>(std::clamp(cells / kCellsPerThread, 1.0, double(threads)));
}

void parallel_for(const Runtime& runtime, size_t count, double cells,
                  const std::function<void(size_t, Worker&)>& task) {
  Team(runtime, count, task).run(std::min(runtime.threads_for(cells), count));
}

}  // namespace colinea
