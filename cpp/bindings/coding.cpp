#include "bindings/common.hpp"
#include "pairwise/codons.hpp"
#include "posterior/frames.hpp"

namespace colinea {
namespace {

py::tuple find_frames(const Runtime& runtime, const Array<float>& odds,
                      const Array<int64_t>& starts, double enter, double leave, double shift) {
  require(odds.ndim() == 2 && odds.shape(1) == 2, "odds must have a column for each strand");
  const size_t total = odds.shape(0);
  const std::vector<size_t> bounds = checked_starts(starts, total);
  Array<float> posteriors({total, size_t{2}});
  Array<double> bits(bounds.size() - 1);
  float* each_base = posteriors.mutable_data();
  double* each_sequence = bits.mutable_data();
  without_gil([&] {
    parallel_for(runtime, bounds.size() - 1, 30.0 * total, [&](size_t k, Worker& worker) {
      each_sequence[k] = frame_posteriors(odds.data() + 2 * bounds[k], bounds[k + 1] - bounds[k],
                                          {enter, leave, shift}, each_base + 2 * bounds[k], worker);
    });
  });
  return py::make_tuple(posteriors, bits);
}

py::tuple path_to_codons(const Runtime& runtime, const Array<uint8_t>& bases,
                         const Array<uint8_t>& codons, const Array<int64_t>& band,
                         const Array<int32_t>& scores, const std::array<int32_t, 4>& costs,
                         bool local) {
  check_codes(bases.data(), bases.size(), kCodonBases);
  check_codes(codons.data(), codons.size(), kCodons);
  require(scores.size() == kCodons * kCodons, "scores must have a cell for each two codons");
  require(band.size() == 2 * (codons.size() + 1), "the band must have a row more than the codons");
  for (const int64_t *row = band.data(), *end = row + band.size(); row != end; row += 2) {
    require(0 <= row[0] && row[0] <= row[1] && row[1] <= bases.size(), "the band leaves the bases");
  }
  const CodonScoring scoring{scores.data(), costs[0], costs[1], costs[2], costs[3], local};
  CodonPath path;
  without_gil([&] {
    path = run_alone(runtime, [&](Worker& worker) {
      return align_to_codons({bases.data(), size_t(bases.size())},
                             {codons.data(), size_t(codons.size())}, band.data(), scoring, worker);
    });
  });
  const auto* steps = reinterpret_cast<const int32_t*>(path.steps.data());
  return py::make_tuple(path.score, Array<int32_t>({path.steps.size(), size_t{4}}, steps));
}

}  // namespace

void bind_coding(py::module_& module) {
  module.def("frame_posteriors", &find_frames, py::arg("runtime"), exact("odds"), exact("starts"),
             py::arg("enter"), py::arg("leave"), py::arg("shift"));
  module.def("align_to_codons", &path_to_codons, py::arg("runtime"), exact("bases"),
             exact("codons"), exact("band"), exact("scores"), py::arg("costs"), py::arg("local"));
}

}  // namespace colinea
