// The pieces of single-linkage clustering over a sparse choice of pairs.
#pragma once

#include <vector>

#include "drivers/distances.hpp"
#include "drivers/progressive.hpp"

namespace colinea {

// An edge between two sequences is a Cell, whose value is their distance.
using Group = std::vector<int64_t>;

// The edge from each member to its nearest pivot.
Cells nearest_pivots(const Runtime& runtime, const Distances& distances, const Group& members,
                     const Group& pivots);

// The edges of each group's minimum spanning tree (Prim). Time is quadratic in a group's size.
Cells spanning_edges(const Runtime& runtime, const Distances& distances,
                     const std::vector<Group>& groups);

struct Dendrogram {
  std::vector<Join> joins;
  std::vector<float> distances;  // of the edge that made each join; rising
};

// Joins clusters along the shortest edges first (Kruskal).
Dendrogram single_linkage(size_t count, std::vector<Cell> edges);

}  // namespace colinea
