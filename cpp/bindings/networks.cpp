#include <algorithm>

#include "bindings/common.hpp"
#include "posterior/kernels/attention.hpp"
#include "posterior/kernels/convolution.hpp"

namespace colinea {
namespace {

void convolve_all(const Runtime& runtime, const Array<float>& weights, size_t spacing,
                  const Array<float>& input, const Array<int64_t>& starts, Array<float>& output) {
  require(weights.ndim() == 3 && weights.shape(0) % 2 == 1 && weights.shape(2) % kChannelUnit == 0,
          "weights need an odd number of taps, and outputs in sixteens");
  require(input.ndim() == 2 && output.ndim() == 2 && input.shape(0) == output.shape(0) &&
              input.shape(1) == weights.shape(1) && output.shape(1) == weights.shape(2),
          "the input and output must fit the weights");
  require(weights.size() > 0, "a layer needs weights");
  Buffer<float> aligned(weights.size());  // a vector that spans two cache lines loads at half speed
  std::copy_n(weights.data(), weights.size(), aligned.data());
  const Convolution layer{aligned.data(), size_t(weights.shape(0)), spacing,
                          size_t(weights.shape(1)), size_t(weights.shape(2))};
  const auto bounds = checked_starts(starts, input.shape(0));
  float* sums = output.mutable_data();
  const double work = 0.02 * weights.size() * bounds.back();
  without_gil([&] {
    parallel_for(runtime, bounds.size() - 1, work, [&](size_t k, Worker& worker) {
      convolve[runtime.target](layer, input.data() + bounds[k] * layer.inputs,
                               bounds[k + 1] - bounds[k], sums + bounds[k] * layer.outputs, worker);
    });
  });
}

Array<float> attend_all(const Runtime& runtime, const Array<float>& input,
                        const Array<int64_t>& starts) {
  require(input.ndim() == 4 && input.shape(1) == 3 && input.shape(3) > 0 &&
              input.shape(3) % kHeadUnit == 0,
          "each residue needs a query, a key and a value for each head, in fours");
  const size_t residues = input.shape(0), heads = input.shape(2), width = input.shape(3);
  const auto bounds = checked_starts(starts, residues);
  double work = 0;
  for (size_t k = 1; k < bounds.size(); ++k) {
    const size_t length = bounds[k] - bounds[k - 1];
    require(length > 0 && length <= kLongestAttended, "a sequence is empty or too long");
    work += double(heads) * length * length;
  }
  Array<float> output({residues, heads, width});
  float* means = output.mutable_data();
  const size_t all = heads * width;
  without_gil([&] {
    parallel_for(runtime, (bounds.size() - 1) * heads, work, [&](size_t task, Worker& worker) {
      const size_t first = bounds[task / heads], offset = task % heads * width;
      const float* queries = input.data() + first * 3 * all + offset;
      const size_t length = bounds[task / heads + 1] - first;
      const AttentionHead head{queries, queries + all, queries + 2 * all, 3 * all, width, length};
      attend[runtime.target](head, means + first * all + offset, all, worker);
    });
  });
  return output;
}

Array<float> mean_rows(const Array<float>& rows, const Array<int64_t>& groups, size_t count) {
  require(rows.ndim() == 2 && rows.shape(0) == groups.size(), "each row needs one group");
  const size_t width = rows.shape(1);
  const int64_t *first = groups.data(), *end = first + groups.size();
  require(std::all_of(first, end, [&](int64_t group) { return group < int64_t(count); }),
          "no such group");
  Array<float> result({count, width});
  float* means = result.mutable_data();
  const float* row = rows.data();
  without_gil([&] {
    std::fill_n(means, count * width, 0.0f);
    std::vector<float> sizes(count);
    for (const int64_t* group = first; group != end; ++group, row += width) {
      if (*group < 0) continue;
      ++sizes[*group];
      for (size_t k = 0; k < width; ++k) means[*group * width + k] += row[k];
    }
    for (size_t group = 0; group < count; ++group) {
      const float size = std::max(sizes[group], 1.0f);
      for (size_t k = 0; k < width; ++k) means[group * width + k] /= size;
    }
  });
  return result;
}

}  // namespace

void bind_networks(py::module_& module) {
  module.def("convolve", &convolve_all, py::arg("runtime"), exact("weights"), py::arg("spacing"),
             exact("input"), exact("starts"), exact("output"));
  module.def("mean_rows", &mean_rows, py::arg("rows"), exact("groups"), py::arg("count"));
  module.def("attend", &attend_all, py::arg("runtime"), exact("input"), exact("starts"));
}

}  // namespace colinea
