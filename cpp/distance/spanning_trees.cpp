#include "distance/spanning_trees.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace colinea {
namespace {

constexpr size_t kBlock = 8;  // a whole number of vectors on every target
constexpr size_t kMembersPerTask = 256;

class GroupTable {
 public:
  explicit GroupTable(const Members& group) : group_(group), table_(group.size() * group.size()) {}

  size_t blocks() const { return (group_.size() + kBlock - 1) / kBlock; }

  // Compares one block of members with those from there on.
  void fill(Target target, const Distances& distances, size_t block, Worker& worker) {
    const size_t size = group_.size(), first = block * kBlock,
                 count = std::min(kBlock, size - first);
    Buffer<float> found((size - first) * count);
    distances.between(target, &group_[first], size - first, &group_[first], count, found.data(),
                      worker);
    for (size_t x = first; x < size; ++x) {
      for (size_t y = first; y < first + count; ++y) {
        table_[x * size + y] = table_[y * size + x] = found[(x - first) * count + y - first];
      }
    }
  }

  void span(Cell* edges) const {
    struct Outsider {
      uint32_t member, nearest;
      float distance;
    };
    std::vector<Outsider> outside;
    for (uint32_t k = 1; k < group_.size(); ++k) outside.push_back({k, 0, table_[k]});
    for (uint32_t newest = 0; !outside.empty(); outside.pop_back()) {
      const float* row = &table_[newest * group_.size()];
      Outsider* closest = outside.data();
      float least = closest->distance;
      for (Outsider& one : outside) {
        if (row[one.member] < one.distance) one = {one.member, newest, row[one.member]};
        if (one.distance < least) closest = &one, least = one.distance;
      }
      newest = closest->member;
      *edges++ = {uint32_t(group_[newest]), uint32_t(group_[closest->nearest]), least};
      *closest = outside.back();
    }
  }

 private:
  const Members& group_;
  Buffer<float> table_;
};

}  // namespace

Cells nearest_pivots(const Runtime& runtime, const Distances& distances, const Members& members,
                     const Members& pivots, size_t each) {
  Cells edges(members.size() * each);
  const size_t tasks = (members.size() + kMembersPerTask - 1) / kMembersPerTask;
  const double work = distances.work_per_pair() * members.size() * pivots.size();
  parallel_for(runtime, tasks, work, [&](size_t task, Worker& worker) {
    const size_t first = task * kMembersPerTask;
    const size_t count = std::min(kMembersPerTask, members.size() - first);
    Buffer<float> found(count * pivots.size());
    distances.between(runtime.target, &members[first], count, pivots.data(), pivots.size(),
                      found.data(), worker);
    for (size_t k = 0; k < count; ++k) {
      float* row = &found[k * pivots.size()];
      for (size_t rank = 0; rank < each; ++rank) {
        float* least = std::min_element(row, row + pivots.size());
        edges[(first + k) * each + rank] = {uint32_t(members[first + k]),
                                            uint32_t(pivots[least - row]), *least};
        *least = HUGE_VALF;
      }
    }
  });
  return edges;
}

Cells spanning_edges(const Runtime& runtime, const Distances& distances,
                     const std::vector<Members>& groups) {
  std::vector<size_t> starts{0};
  double work = 0;
  for (const Members& group : groups) {
    starts.push_back(starts.back() + group.size() - 1);
    work += distances.work_per_pair() * group.size() * group.size() / 2;
  }
  Cells edges(starts.back());
  if (groups.size() == 1) {
    GroupTable table(groups[0]);
    parallel_for(runtime, table.blocks(), work, [&](size_t block, Worker& worker) {
      table.fill(runtime.target, distances, block, worker);
    });
    table.span(edges.data());
    return edges;
  }
  parallel_for(runtime, groups.size(), work, [&](size_t k, Worker& worker) {
    GroupTable table(groups[k]);
    for (size_t block = 0; block < table.blocks(); ++block) {
      table.fill(runtime.target, distances, block, worker);
    }
    table.span(edges.data() + starts[k]);
  });
  return edges;
}

Dendrogram single_linkage(size_t count, std::vector<Cell> edges) {
  std::sort(edges.begin(), edges.end(), [](const Cell& a, const Cell& b) {
    return std::tie(a.value, a.row, a.column) < std::tie(b.value, b.row, b.column);
  });
  std::vector<size_t> above(2 * count);  // an ancestor of each node; a root has itself
  std::iota(above.begin(), above.end(), 0);
  const auto root_of = [&](size_t node) {
    while (above[node] != node) node = above[node] = above[above[node]];
    return node;
  };
  Dendrogram result;
  for (const Cell& edge : edges) {
    const Join join{root_of(edge.row), root_of(edge.column)};
    if (join[0] == join[1]) continue;
    above[join[0]] = above[join[1]] = count + result.joins.size();
    result.joins.push_back(join);
    result.edges.push_back(edge);
  }
  return result;
}

}  // namespace colinea
