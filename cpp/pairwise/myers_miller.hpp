// One optimal pairwise alignment, with its traceback.
#pragma once

#include "pairwise/kernels/gotoh.hpp"
#include "support/parallel.hpp"

namespace colinea {

// A pair of more than `most_cells` DP cells is divided until the pieces are no larger (Myers and
// Miller 1988), which takes twice the work and memory linear in the lengths.
Traceback align_pair(const Runtime& runtime, const Scoring& scoring, const PairProblem& problem,
                     size_t most_cells);

}  // namespace colinea
