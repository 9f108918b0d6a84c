#include <algorithm>
#include <optional>

#include "bindings/common.hpp"

namespace colinea {
namespace {

std::vector<std::string> supported_targets() {
  std::vector<std::string> names{"baseline", "avx2", "avx512"};
  names.resize(best_target() + 1);
  return names;
}

// Runs signal handlers and the callback, and throws what they raise.
void poll_python(py::handle on_progress, Py_ssize_t done, Py_ssize_t total) {
  if (!Py_IsInitialized()) return;
  std::optional<py::gil_scoped_acquire> gil;
  sleep_if_ended([&] {
    gil.emplace();
    if (PyErr_CheckSignals() || on_progress.is_none()) return;
    Py_XDECREF(PyObject_CallFunction(on_progress.ptr(), "nn", done, total));
  });
  if (PyErr_Occurred()) throw py::error_already_set();
}

Runtime make_runtime(size_t threads, const std::string& target, const py::object& on_progress) {
  const auto names = supported_targets();
  const auto found = std::find(names.begin(), names.end(), target);
  require(found != names.end(), "this CPU lacks the instruction set");
  require(threads > 0, "threads must be positive");
  return {threads, Target(found - names.begin()),
          [on_progress](size_t done, size_t total) { poll_python(on_progress, done, total); }};
}

}  // namespace

void bind_runtime(py::module_& module) {
  module.def("supported_targets", &supported_targets);
  py::class_<Runtime>(module, "Runtime")
      .def(py::init(&make_runtime), py::arg("threads"), py::arg("target"), py::arg("on_progress"));
}

}  // namespace colinea
