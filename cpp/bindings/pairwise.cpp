#include <algorithm>

#include "bindings/common.hpp"
#include "pairwise/all_pairs.hpp"
#include "pairwise/myers_miller.hpp"

namespace colinea {
namespace {

py::tuple align_two(const Runtime& runtime, const OwnedScoring& scoring, Mode mode,
                    const py::bytes& x, const py::bytes& y, size_t most_cells) {
  const auto checked = [&](std::string_view bytes) {
    const Sequence sequence{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
    check_codes(sequence.codes, sequence.length, scoring.view.letters);
    return sequence;
  };
  const PairProblem problem{checked(x), checked(y), mode};
  const Traceback result =
      without_gil([&] { return align_pair(runtime, scoring.view, problem, most_cells); });
  const py::bytes path(reinterpret_cast<const char*>(result.path.data()), result.path.size());
  return py::make_tuple(result.optimum.score, result.x_start, result.optimum.x_end, result.y_start,
                        result.optimum.y_end, path);
}

py::bytes spread(std::string_view residues, std::string_view path, bool is_x) {
  const char gap = is_x ? kOnlyY : kOnlyX;
  require(path.size() - std::count(path.begin(), path.end(), gap) == residues.size(),
          "the path does not fit the residues");
  std::string row(path.size(), '-');
  const char* next = residues.data();
  for (size_t k = 0; k < path.size(); ++k) {
    if (path[k] != gap) row[k] = *next++;
  }
  return row;
}

Array<double> score_table(const Runtime& runtime, const OwnedScoring& scoring, Mode mode,
                          const Array<uint8_t>& codes, const Array<int64_t>& starts) {
  const auto sequences = checked_sequences(codes, starts, scoring.view.letters);
  return square_table(sequences.size(), [&](double* table) {
    all_scores(runtime, scoring.view, mode, sequences, table);
  });
}

Array<int64_t> score_locally(const Runtime& runtime, const OwnedScoring& scoring,
                             const Array<uint8_t>& codes, const Array<int64_t>& starts,
                             const Array<int64_t>& pairs) {
  const auto sequences = checked_sequences(codes, starts, scoring.view.letters);
  const auto list = checked_pairs(pairs, sequences.size());
  return to_array(
      without_gil([&] { return local_scores(runtime, scoring.view, sequences, list); }));
}

Array<double> lcs_table(const Runtime& runtime, size_t letters, const Array<uint8_t>& codes,
                        const Array<int64_t>& starts) {
  require(letters <= kMostLetters, "too many letters");
  const auto sequences = checked_sequences(codes, starts, letters);
  return square_table(sequences.size(),
                      [&](double* table) { all_lcs_lengths(runtime, letters, sequences, table); });
}

}  // namespace

void bind_pairwise(py::module_& module) {
  py::enum_<Mode>(module, "Mode")
      .value("GLOBAL", Mode::kGlobal)
      .value("SEMI_GLOBAL", Mode::kSemiGlobal)
      .value("LOCAL", Mode::kLocal);
  py::class_<OwnedScoring>(module, "Scoring")
      .def(py::init<const Array<int64_t>&, int64_t, int64_t>(), exact("matrix"), py::arg("open"),
           py::arg("extend"));
  module.def("align_pair", &align_two);
  module.def("spread", &spread);
  module.def("all_scores", &score_table, py::arg("runtime"), py::arg("scoring"), py::arg("mode"),
             exact("codes"), exact("starts"));
  module.def("local_scores", &score_locally, py::arg("runtime"), py::arg("scoring"), exact("codes"),
             exact("starts"), exact("pairs"));
  module.def("all_lcs_lengths", &lcs_table, py::arg("runtime"), py::arg("letters"), exact("codes"),
             exact("starts"));
}

}  // namespace colinea
