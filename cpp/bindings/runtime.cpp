#include <algorithm>

#include "bindings/common.hpp"

namespace colinea {
namespace {

std::vector<std::string> supported_targets() {
  std::vector<std::string> names{"baseline", "avx2", "avx512"};
  names.resize(best_target() + 1);
  return names;
}

Runtime make_runtime(size_t threads, const std::string& target, const py::object& on_progress) {
  const auto names = supported_targets();
  const auto found = std::find(names.begin(), names.end(), target);
  require(found != names.end(), "this CPU lacks the instruction set");
  require(threads > 0, "threads must be positive");
  const auto poll = [on_progress](size_t done, size_t total) {
    const py::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals()) throw py::error_already_set();
    if (!on_progress.is_none()) on_progress(done, total);
  };
  return {threads, Target(found - names.begin()), poll};
}

}  // namespace

void bind_runtime(py::module_& module) {
  module.def("supported_targets", &supported_targets);
  py::class_<Runtime>(module, "Runtime")
      .def(py::init(&make_runtime), py::arg("threads"), py::arg("target"), py::arg("on_progress"));
}

}  // namespace colinea
