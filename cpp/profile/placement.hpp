// Aligning to an existing alignment, whose columns stay as they are.
#pragma once

#include "profile/letter_profile.hpp"

namespace colinea {

class Backbone {
 public:
  // The rows' codes and columns must outlive it.
  Backbone(const LetterScoring& scoring, AlignedRows rows);

  size_t row_count() const { return rows_.sequences.size(); }
  size_t letters() const { return scoring_.letters; }

  // Writes a column for each residue, or -1 for an insertion. Each sequence meets a blend of the
  // whole alignment and of `each` rows of its own, listed nearest first. They have `weights`, where
  // the whole weighs 1.
  void place(const Runtime& runtime, const std::vector<Sequence>& sequences,
             const int64_t* relatives, size_t each, const double* weights, bool fragments,
             int32_t* columns) const;

  ColumnMerge merge_with(const Runtime& runtime, const Backbone& other) const;

 private:
  LetterProfile blend_with(const int64_t* relatives, const double* weights, size_t count) const;

  void align_left(Sequence sequence, int32_t* columns) const;

  LetterScoring scoring_;
  AlignedRows rows_;
  LetterProfile whole_;
  ColumnMerge unmoved_;
  // For each column, its commonest letter and its occupancy. A gap can slide between equal ones.
  std::vector<std::pair<ptrdiff_t, float>> kinds_;
};

}  // namespace colinea
