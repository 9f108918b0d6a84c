// Optimal pairwise alignment under affine gaps (Gotoh), in integers.
//
// A gap of k residues costs open + (k - 1) extend, with open >= extend >= 0. Each kernel picks the
// narrowest of 16, 32 and 64 bits that the lengths and scores cannot overflow.
#pragma once

#include "support/types.hpp"

namespace colinea {

enum class Mode { kGlobal, kSemiGlobal, kLocal };

struct Scoring {
  const int64_t* matrix;  // letters * letters, symmetric
  size_t letters;
  int64_t open, extend;
  int64_t lowest, highest;  // of the matrix
};

struct PairProblem {
  Sequence x, y;
  Mode mode;
  // Semi-global only: the gaps at the start are charged, as in a global alignment.
  bool anchored = false;
  // Global only: residues of x before y's first, or after y's last, continue a gap already open.
  bool continues_gap_before = false, continues_gap_after = false;
};

// Where an optimal alignment ends: after x_end residues of x and y_end of y.
struct Optimum {
  int64_t score;
  size_t x_end, y_end;
};

// For j from 0 to y.length, the best score of all of x against j residues of y; and the best among
// those that end with a residue of x facing a gap.
struct LastRow {
  Buffer<int64_t> best, in_gap;
};

// The path runs from (x_start, y_start) to the optimum's end.
struct Traceback {
  Optimum optimum;
  size_t x_start, y_start;
  Path path;
};

// Memory is proportional to y.length. `last_row` may be null. The optimum is the first in order of
// row and then column.
COLINEA_KERNEL(Optimum, score_pair,
               (const Scoring& scoring, const PairProblem& problem, LastRow* last_row,
                Worker& worker));

// Keeps one integer per cell.
COLINEA_KERNEL(Traceback, trace_pair,
               (const Scoring& scoring, const PairProblem& problem, Worker& worker));

// Every x against one y, which is prepared once for them all.
COLINEA_KERNEL(void, score_against,
               (const Scoring& scoring, Mode mode, const Sequence* xs, size_t count, Sequence y,
                int64_t* scores, Worker& worker));

// Every x against every y, one y per lane: scores[index of x * y_count + index of y].
// Fastest when the ys are of similar length and fill whole vectors.
COLINEA_KERNEL(void, score_block,
               (const Scoring& scoring, Mode mode, const Sequence* xs, size_t x_count,
                const Sequence* ys, size_t y_count, int64_t* scores, Worker& worker));

}  // namespace colinea
