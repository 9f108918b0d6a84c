#include "bindings/common.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace colinea;
  module.doc() = "Colinea's compiled kernels. See _core.pyi for the interface.";
  PYBIND11_NUMPY_DTYPE(Cell, row, column, value);
  module.attr("CELL") = py::dtype::of<Cell>();
  bind_runtime(module);
  bind_pairwise(module);
  bind_posteriors(module);
  bind_models(module);
  bind_networks(module);
  bind_consistency(module);
  bind_merging(module);
  bind_spanning_trees(module);
  bind_letter_profiles(module);
  bind_comparisons(module);
  bind_groups(module);
  bind_strands(module);
  bind_coding(module);
}
