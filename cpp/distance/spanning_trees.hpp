// The pieces of single-linkage clustering over a sparse choice of pairs.
#pragma once

#include <vector>

#include "distance/distances.hpp"
#include "profile/progressive.hpp"

namespace colinea {

// An edge between two sequences is a Cell, whose value is their distance.
using Members = std::vector<int64_t>;

// The edges from each member to its `each` nearest pivots, nearest first.
Cells nearest_pivots(const Runtime& runtime, const Distances& distances, const Members& members,
                     const Members& pivots, size_t each);

// The edges of each group's minimum spanning tree (Prim). Time is quadratic in a group's size.
Cells spanning_edges(const Runtime& runtime, const Distances& distances,
                     const std::vector<Members>& groups);

struct Dendrogram {
  std::vector<Join> joins;
  std::vector<Cell> edges;  // the one that made each join, shortest first
};

// Joins clusters along the shortest edges first (Kruskal).
Dendrogram single_linkage(size_t count, std::vector<Cell> edges);

}  // namespace colinea
