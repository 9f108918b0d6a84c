#include "profile/placement.hpp"

#include <algorithm>
#include <numeric>

#include "profile/profile_matching.hpp"

namespace colinea {

Backbone::Backbone(const LetterScoring& scoring, AlignedRows rows)
    : scoring_(scoring), rows_(std::move(rows)), whole_(profile_of_rows(scoring, rows_)) {
  whole_.weight = 1;
  std::vector<int32_t> columns(rows_.width);
  std::iota(columns.begin(), columns.end(), 0);
  unmoved_ = {columns, columns, rows_.width};
  kinds_.assign(rows_.width, {-1, 0});
  for (size_t k = 0; k < whole_.length(); ++k) {
    const float* shares = &whole_.shares[k * (scoring.letters + 1)];
    const ptrdiff_t letter = std::max_element(shares, shares + scoring.letters) - shares;
    kinds_[whole_.columns[k]] = {letter, whole_.occupancy[k]};
  }
}

// Moves each indel within a repeat to the repeat's start, so that rows placed apart agree on it.
void Backbone::align_left(Sequence sequence, int32_t* columns) const {
  const auto follows = [&](size_t k) {
    return k > 0 && columns[k - 1] >= 0 && columns[k] == columns[k - 1] + 1;
  };
  for (size_t k = 1; k < sequence.length; ++k) {
    if (columns[k] < 0) continue;
    size_t first = k;  // of the insertion before residue k, if it has one
    while (first > 0 && columns[first - 1] < 0) --first;
    if (first == k) {
      const int32_t gap = columns[k] - columns[k - 1] - 1;
      for (size_t i = k - 1;
           gap > 0 && follows(i) && kinds_[columns[i]] == kinds_[columns[i] + gap]; --i) {
        columns[i] += gap;
      }
    }
    for (size_t last = k; first < last && first > 0 && follows(first - 1) &&
                          sequence.codes[first - 1] == sequence.codes[last - 1];) {
      std::swap(columns[--first], columns[--last]);
    }
  }
}

LetterProfile Backbone::blend_with(const int64_t* relatives, const double* weights,
                                   size_t count) const {
  AlignedRows near{{}, {}, {weights, weights + count}, rows_.width};
  for (size_t k = 0; k < count; ++k) {
    near.sequences.push_back(rows_.sequences[relatives[k]]);
    near.columns.push_back(rows_.columns[relatives[k]]);
  }
  return join_profiles(scoring_, whole_, profile_of_rows(scoring_, near), unmoved_);
}

void Backbone::place(const Runtime& runtime, const std::vector<Sequence>& sequences,
                     const int64_t* relatives, size_t each, const double* weights, bool fragments,
                     int32_t* columns) const {
  const double work = 300.0 * rows_.width * sequences.size();
  parallel_for(runtime, sequences.size(), work, [&](size_t k, Worker& worker) {
    const Sequence& sequence = sequences[k];
    const LetterProfile blend =
        each ? blend_with(relatives + k * each, weights, each) : LetterProfile{};
    int32_t* own = columns + (sequence.codes - sequences[0].codes);
    std::fill_n(own, sequence.length, -1);
    for (const Cell& match :
         match_profiles(runtime.target, scoring_, profile_of_sequence(scoring_, sequence),
                        each ? blend : whole_, fragments, worker)) {
      own[match.row] = int32_t(match.column);
    }
    align_left(sequence, own);
  });
}

ColumnMerge Backbone::merge_with(const Runtime& runtime, const Backbone& other) const {
  const Cells matches = run_alone(runtime, [&](Worker& worker) {
    return match_profiles(runtime.target, scoring_, whole_, other.whole_, false, worker);
  });
  return merge_by_chain(matches, rows_.width, other.rows_.width);
}

}  // namespace colinea
