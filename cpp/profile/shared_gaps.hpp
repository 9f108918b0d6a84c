// Putting one indel at one place in all the rows that share it.
#pragma once

#include <vector>

#include "support/parallel.hpp"
#include "support/types.hpp"

namespace colinea {

// A gap within a repeat can slide without changing a match. Gaps of one length that can slide onto
// each other all move to where most of them are. `columns` has each residue's column, row by row.
void gather_shared_gaps(const std::vector<Sequence>& rows, int32_t* columns, size_t width,
                        Worker& worker);

}  // namespace colinea
