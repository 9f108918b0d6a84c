// An alignment summed up as letter frequencies.
#pragma once

#include <vector>

#include "pairwise/anchors.hpp"
#include "profile/banded.hpp"
#include "profile/merge_columns.hpp"
#include "support/parallel.hpp"
#include "support/types.hpp"

namespace colinea {

// engine/parameters.py explains the tuned numbers. A gap of k residues costs
// open + (k - 1) * extend.
struct LetterScoring {
  size_t letters;             // the last is "unknown", and stands for every code from there up
  std::vector<float> matrix;  // letters * letters
  double open, extend;
  // Per letter: how much cheaper a gap is to open within two columns of it, as a share.
  std::vector<float> gap_discounts;
  double jump, end_open, end_extend, longest_charged_end, weight_power;
  float existing_open;
  // A column that a smaller share of the rows fills is set aside: it keeps its place in the
  // alignment, but takes no more part in the DP.
  float least_occupancy, least_coverage;

  AnchorParameters anchors;
  BandParameters band;
  uint32_t shortest_anchored;
  float consensus;
};

// Shares are of the summed weight of the rows. Vectors cover only the columns not set aside.
struct LetterProfile {
  size_t length() const { return columns.size(); }

  double weight = 0;
  size_t width = 0;              // of the alignment
  std::vector<int32_t> columns;  // their numbers in the alignment
  std::vector<float> occupancy;  // the share of rows with a residue in the column
  std::vector<float> coverage;   // the share of rows that have begun and not yet ended
  // letters + 1 per column: the share of each letter, then a spare; each letter's mean score
  // against the column, then the column's mean gap discount.
  Buffer<float> shares, scores;
};

struct AlignedRows {
  std::vector<Sequence> sequences;
  std::vector<const int32_t*> columns;  // of each row's residues
  std::vector<double> weights;
  size_t width;
};

LetterProfile profile_of_rows(const LetterScoring& scoring, const AlignedRows& aligned);

LetterProfile profile_of_sequence(const LetterScoring& scoring, Sequence sequence);

LetterProfile join_profiles(const LetterScoring& scoring, const LetterProfile& x,
                            const LetterProfile& y, const ColumnMerge& merge);

}  // namespace colinea
