// Giving up the GIL and taking it back, also in a daemon thread while the interpreter exits.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <thread>

namespace colinea {

// While it exits, Python before 3.14 ends a thread that asks for the GIL by unwinding its stack,
// which aborts C++. The thread sleeps here instead, as in later versions. `call` must not throw.
template <class Call>
void sleep_if_ended(Call call) {
  struct Trap {
    bool is_set = true;
    ~Trap() {
      while (is_set) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } trap;
  call();
  trap.is_set = false;
}

template <class Work>
auto without_gil(Work work) {
  struct Release {
    PyThreadState* state = PyEval_SaveThread();
    ~Release() noexcept(false) {
      sleep_if_ended([&] { PyEval_RestoreThread(state); });
    }
  } release;
  return work();
}

}  // namespace colinea
