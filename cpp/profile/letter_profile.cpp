#include "profile/letter_profile.hpp"

#include <algorithm>
#include <numeric>

namespace colinea {
namespace {

void add_scaled(float* __restrict sums, const float* __restrict values, float factor,
                size_t count) {
  for (size_t k = 0; k < count; ++k) sums[k] += factor * values[k];
}

void set_scaled(float* __restrict sums, const float* __restrict values, float factor,
                size_t count) {
  for (size_t k = 0; k < count; ++k) sums[k] = factor * values[k];
}

void add_letter(const LetterScoring& scoring, LetterProfile& profile, size_t column, uint8_t code,
                float share) {
  const size_t letters = scoring.letters, letter = std::min<size_t>(code, letters - 1);
  profile.shares[column * (letters + 1) + letter] += share;
  profile.scores[column * (letters + 1) + letters] += share * scoring.gap_discounts[letter];
  add_scaled(&profile.scores[column * (letters + 1)], &scoring.matrix[letter * letters], share,
             letters);
}

LetterProfile empty_profile(const LetterScoring& scoring, size_t width, double weight,
                            float filled) {
  const size_t size = width * (scoring.letters + 1);
  LetterProfile profile{weight,
                        width,
                        std::vector<int32_t>(width),
                        std::vector<float>(width, filled),
                        std::vector<float>(width, filled),
                        Buffer<float>(size, 0),
                        Buffer<float>(size, 0)};
  std::iota(profile.columns.begin(), profile.columns.end(), 0);
  return profile;
}

// Walks one side of a merge.
class Side {
 public:
  Side(const LetterProfile& profile, const std::vector<int32_t>& places, double total_weight)
      : profile(profile),
        share(total_weight > 0 ? float(profile.weight / total_weight) : 0.5f),
        places_(places) {}

  // The merged column of its next one.
  int32_t place() const {
    return next < profile.length() ? places_[profile.columns[next]] : INT32_MAX;
  }

  float occupancy(bool present) const { return present ? share * profile.occupancy[next] : 0; }

  float coverage(bool present) const {
    if (present) return share * profile.coverage[next];
    if (next == 0 || next == profile.length()) return 0;
    return share * std::min(profile.coverage[next - 1], profile.coverage[next]);
  }

  const LetterProfile& profile;
  const float share;
  size_t next = 0;

 private:
  const std::vector<int32_t>& places_;
};

}  // namespace

LetterProfile profile_of_sequence(const LetterScoring& scoring, Sequence sequence) {
  LetterProfile profile = empty_profile(scoring, sequence.length, 1, 1);
  for (size_t k = 0; k < sequence.length; ++k)
    add_letter(scoring, profile, k, sequence.codes[k], 1);
  return profile;
}

LetterProfile profile_of_rows(const LetterScoring& scoring, const AlignedRows& aligned) {
  const auto& [rows, columns, weights, width] = aligned;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  LetterProfile profile = empty_profile(scoring, width, total, 0);
  std::vector<double> change(width + 1);  // in the coverage, at each column
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto [codes, length] = rows[row];
    if (length == 0) continue;
    const double share = weights[row] / total;
    for (size_t k = 0; k < length; ++k) {
      add_letter(scoring, profile, columns[row][k], codes[k], float(share));
      profile.occupancy[columns[row][k]] += float(share);
    }
    change[columns[row][0]] += share;
    change[columns[row][length - 1] + 1] -= share;
  }
  std::partial_sum(change.begin(), change.end(), change.begin());
  for (size_t k = 0; k < width; ++k) {
    profile.coverage[k] = std::clamp(float(change[k]), 0.0f, 1.0f);
  }
  // Joining with nothing sets the sparse columns aside.
  return join_profiles(scoring, profile, {}, {profile.columns, {}, width});
}

LetterProfile join_profiles(const LetterScoring& scoring, const LetterProfile& x,
                            const LetterProfile& y, const ColumnMerge& merge) {
  const size_t depth = scoring.letters + 1, most = std::min(x.length() + y.length(), merge.width);
  LetterProfile joined;
  joined.weight = x.weight + y.weight;
  joined.width = merge.width;
  joined.columns.reserve(most);
  joined.occupancy.reserve(most);
  joined.coverage.reserve(most);
  float *shares = joined.shares.reset(most * depth), *scores = joined.scores.reset(most * depth);

  Side a(x, merge.x, joined.weight), b(y, merge.y, joined.weight);
  for (int32_t place; (place = std::min(a.place(), b.place())) != INT32_MAX;) {
    const bool has_a = a.place() == place, has_b = b.place() == place;
    const float occupancy = a.occupancy(has_a) + b.occupancy(has_b);
    const float coverage = a.coverage(has_a) + b.coverage(has_b);
    if (occupancy > scoring.least_occupancy * std::max(coverage, scoring.least_coverage)) {
      joined.columns.push_back(place);
      joined.occupancy.push_back(occupancy);
      joined.coverage.push_back(coverage);
      const Side& first = has_a ? a : b;
      set_scaled(shares, &first.profile.shares[first.next * depth], first.share, depth);
      set_scaled(scores, &first.profile.scores[first.next * depth], first.share, depth);
      if (has_a && has_b) {
        add_scaled(shares, &y.shares[b.next * depth], b.share, depth);
        add_scaled(scores, &y.scores[b.next * depth], b.share, depth);
      }
      shares += depth, scores += depth;
    }
    a.next += has_a, b.next += has_b;
  }
  joined.shares.set_end(shares);
  joined.scores.set_end(scores);
  return joined;
}

}  // namespace colinea
