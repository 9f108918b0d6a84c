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
  });
}

ColumnMerge Backbone::merge_with(const Runtime& runtime, const Backbone& other) const {
  const Cells matches = run_alone(runtime, [&](Worker& worker) {
    return match_profiles(runtime.target, scoring_, whole_, other.whole_, false, worker);
  });
  return merge_by_chain(matches, rows_.width, other.rows_.width);
}

}  // namespace colinea
