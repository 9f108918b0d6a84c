#include "distance/spanning_trees.hpp"

#include <algorithm>

#include "bindings/common.hpp"

namespace colinea {
namespace {

Members checked_members(const Distances& distances, const Array<int64_t>& members) {
  const Members group(members.data(), members.data() + members.size());
  require(!group.empty() && std::all_of(group.begin(), group.end(),
                                        [&](size_t k) { return k < distances.size(); }),
          "a group must name existing sequences");
  return group;
}

Distances make_distances(const Runtime& runtime, const Array<uint8_t>& codes,
                         const Array<int64_t>& starts, size_t letters, bool by_kmers,
                         double kmer_agreement, float lcs_agreement, const py::object& table) {
  DistanceParameters parameters{};
  parameters.kmer_agreement = kmer_agreement, parameters.lcs_agreement = lcs_agreement;
  read_parameter(table, "kmer_rarity", parameters.kmer_rarity);
  read_parameter(table, "lcs_edge", parameters.lcs_edge);
  read_parameter(table, "sketch_agreement", parameters.sketch_agreement);
  read_parameter(table, "chance_discount", parameters.chance_discount);
  auto sequences = checked_sequences(codes, starts, Distances::kMostCodes);
  return without_gil(
      [&] { return Distances(runtime, std::move(sequences), letters, by_kmers, parameters); });
}

Array<Cell> to_pivots(const Distances& distances, const Runtime& runtime,
                      const Array<int64_t>& members, const Array<int64_t>& pivots, size_t each) {
  const Members from = checked_members(distances, members), to = checked_members(distances, pivots);
  require(each <= to.size(), "there are too few pivots");
  return to_array(without_gil([&] { return nearest_pivots(runtime, distances, from, to, each); }));
}

Array<Cell> span_groups(const Distances& distances, const Runtime& runtime,
                        const std::vector<Array<int64_t>>& arrays) {
  std::vector<Members> groups;
  for (const auto& members : arrays) groups.push_back(checked_members(distances, members));
  return to_array(without_gil([&] { return spanning_edges(runtime, distances, groups); }));
}

Array<double> divergences(const Distances& distances, const Runtime& runtime,
                          const Array<int64_t>& array) {
  const std::vector<Pair> pairs = checked_pairs(array, distances.size());
  std::vector<double> values(pairs.size());
  without_gil([&] {
    parallel_for(runtime, pairs.size(), 4 * distances.work_per_pair() * pairs.size(),
                 [&](size_t k, Worker& worker) {
                   values[k] = distances.divergence(runtime.target, pairs[k].x, pairs[k].y, worker);
                 });
  });
  return to_array(values);
}

py::tuple link(size_t count, const Array<Cell>& array) {
  std::vector<Cell> edges(array.data(), array.data() + array.size());
  for (const Cell& edge : edges) {
    require(edge.row < count && edge.column < count && edge.value >= 0,
            "an edge needs two existing sequences and a distance");
  }
  const Dendrogram result = without_gil([&] { return single_linkage(count, std::move(edges)); });
  Array<int64_t> joins({result.joins.size(), size_t{2}});
  int64_t* next = joins.mutable_data();
  for (const Join& join : result.joins) next = std::copy(join.begin(), join.end(), next);
  return py::make_tuple(joins, to_array(result.edges));
}

}  // namespace

void bind_spanning_trees(py::module_& module) {
  py::class_<Distances>(module, "Distances")
      .def(py::init(&make_distances), py::arg("runtime"), exact("codes"), exact("starts"),
           py::arg("letters"), py::arg("by_kmers"), py::arg("kmer_agreement"),
           py::arg("lcs_agreement"), py::arg("parameters"), py::keep_alive<1, 3>())
      .def("nearest_pivots", &to_pivots, py::arg("runtime"), exact("members"), exact("pivots"),
           py::arg("each") = 1)
      .def("divergences", &divergences, py::arg("runtime"), exact("pairs"))
      .def("spanning_edges", &span_groups, py::arg("runtime"), exact("groups"));
  module.def("single_linkage", &link, py::arg("count"), exact("edges"));
}

}  // namespace colinea
