// What the posteriors of a few pairs settle for all the others. Two residues share a sure column if
// a path of sure matches joins them, and two sequences then need no DP where they share a run of
// such columns.
#pragma once

#include <vector>

#include "posterior/posteriors.hpp"

namespace colinea {

// How a sequence joins those before it. A residue takes the column of its match in the first of the
// pairs, if all of them give that column a mean posterior above `least`.
struct Joining {
  size_t sequence;
  std::vector<size_t> pairs;
  float least;
};

// Each residue's sure column, as the number of one residue that is in it.
std::vector<int32_t> sure_columns(const Posteriors& posteriors, const std::vector<Joining>& order);

// Finds the runs of sure columns that other sequences share with y. A sequence is given as the
// number of its first residue within the family, and its length.
class SharedRuns {
 public:
  SharedRuns(const Tiling& tiling, size_t y_start, size_t y_length);

  // They rise in both sequences, and lack their loose ends. Without sure columns there are none.
  std::vector<Run> with(size_t x_start, size_t x_length) const;

 private:
  size_t slot_of(int32_t column) const;

  const Tiling& tiling_;
  const size_t y_start_, y_length_;
  std::vector<int32_t> positions_;  // in y, or -1; a table by sure column, with linear probing
};

}  // namespace colinea
