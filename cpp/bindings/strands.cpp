#include "distance/strands.hpp"

#include "bindings/common.hpp"

namespace colinea {
namespace {

KnownKmers make_known_kmers(size_t size, size_t capacity) {
  require(size > 3 && size <= KnownKmers::kLongest, "a k-mer must have 4 to 14 bases");
  return {size, capacity};
}

Array<int64_t> vote_on_strands(const KnownKmers& known, const Runtime& runtime,
                               const Array<uint8_t>& codes, const Array<int64_t>& starts,
                               const Array<int64_t>& chosen, size_t samples) {
  const std::vector<size_t> bounds = checked_starts(starts, codes.size());
  const size_t count = chosen.size();
  require(std::all_of(chosen.data(), chosen.data() + count,
                      [&](size_t k) { return k < bounds.size() - 1; }),
          "no such sequence");
  Array<int64_t> votes({size_t{2}, count});
  int64_t *along = votes.mutable_data(), *against = along + count;
  without_gil([&] {
    parallel_for(runtime, count, 10.0 * samples * count, [&](size_t task, Worker&) {
      const size_t k = chosen.data()[task];
      const StrandVotes own =
          known.vote({codes.data() + bounds[k], bounds[k + 1] - bounds[k]}, samples);
      along[task] = own.along, against[task] = own.against;
    });
  });
  return votes;
}

}  // namespace

void bind_strands(py::module_& module) {
  py::class_<KnownKmers>(module, "KnownKmers")
      .def(py::init(&make_known_kmers), py::arg("size"), py::arg("capacity"))
      .def(
          "learn",
          [](KnownKmers& self, const Array<uint8_t>& codes) {
            self.learn({codes.data(), size_t(codes.size())});
          },
          exact("codes"))
      .def("vote", &vote_on_strands, py::arg("runtime"), exact("codes"), exact("starts"),
           exact("chosen"), py::arg("samples"));
}

}  // namespace colinea
