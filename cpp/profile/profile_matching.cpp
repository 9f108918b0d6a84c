// The sum of pairs charges three things. A new gap is charged to the rows that it breaks, and only
// extended in rows that already have a gap or have ended there. Two matched columns score their
// letters, and pay where a residue of one meets an existing gap of the other.
#include "profile/profile_matching.hpp"

#include <algorithm>

#include "pairwise/anchors.hpp"
#include "profile/banded.hpp"

namespace colinea {
namespace {

constexpr size_t kWaypointSpacing = 4;  // columns

struct GapCosts {
  // `overhang` is the two profiles' difference in length, which no alignment can avoid.
  // Gaps prefer loops only as far as the two are `unanchored`, or they would cost an identity.
  GapCosts(const LetterScoring& scoring, const LetterProfile& profile, size_t overhang,
           float unanchored)
      : open(profile.length() + 1), extend(profile.length() + 1), existing(profile.length(), 0) {
    const size_t length = profile.length();
    // The kernel charges an extension for a gap's first residue too.
    const double opening = scoring.open - scoring.extend;
    const float inner_open = opening, end_open = scoring.end_open * opening;
    const float inner_extend = scoring.extend;
    const float end_extend =
        scoring.end_extend * scoring.extend *
        std::min(scoring.longest_charged_end / std::max<double>(overhang, 1), 1.0);
    for (size_t k = 0; k <= length; ++k) {
      const float covered_before = k > 0 ? profile.coverage[k - 1] : 0;
      const float covered_after = k < length ? profile.coverage[k] : 0;
      const float gapped_before =
          k > 0 ? std::max(covered_before - profile.occupancy[k - 1], 0.0f) : 0;
      const float gapped_after =
          k < length ? std::max(covered_after - profile.occupancy[k], 0.0f) : 0;
      const float inner = std::min(covered_before, covered_after);
      const float ending = std::max(covered_before, covered_after) - inner;
      // Gaps are taken to nest, so that their shares alone tell how many start and stop.
      const float unbroken = std::max(inner - std::max(gapped_before, gapped_after), 0.0f);
      float discount = 0;
      for (size_t near = std::max<size_t>(k, 2) - 2; near < std::min(k + 2, length); ++near) {
        discount += profile.scores[near * (scoring.letters + 1) + scoring.letters];
      }
      open[k] =
          inner_open * std::max(1 - unanchored * discount, 0.0f) * unbroken + end_open * ending;
      extend[k] = inner_extend * inner + end_extend * std::max(1 - inner, 0.0f);
      const float half_open = scoring.existing_open * inner_open / 2;
      if (k > 0) existing[k - 1] += half_open * std::max(gapped_before - gapped_after, 0.0f);
      if (k == length) break;
      existing[k] += half_open * std::max(gapped_after - gapped_before, 0.0f) +
                     inner_extend * gapped_after + end_extend * (1 - covered_after);
    }
  }

  Buffer<float> open, extend;  // per junction
  Buffer<float> existing;      // per column: what one residue pays for the gaps that it meets there
};

// The commonest letter of each column that most of the rows there fill.
struct Consensus {
  Consensus(const LetterScoring& scoring, const LetterProfile& profile) {
    const size_t letters = scoring.letters;
    codes.reserve(profile.length());
    columns.reserve(profile.length());
    for (size_t k = 0; k < profile.length(); ++k) {
      if (2 * profile.occupancy[k] < profile.coverage[k]) continue;
      const float* shares = &profile.shares[k * (letters + 1)];
      const float most = scoring.consensus * profile.occupancy[k];
      int32_t from_last = 0;
      for (int32_t letter = 0; letter < int32_t(letters); ++letter) {
        const int32_t distance = int32_t(letters) - 1 - letter;
        from_last = std::max(from_last, shares[letter] > most ? distance : 0);
      }
      codes.push_back(uint8_t(letters - 1 - from_last));
      columns.push_back(uint32_t(k));
    }
  }
  Sequence sequence() const { return {codes.data(), codes.size()}; }

  std::vector<uint8_t> codes;
  std::vector<uint32_t> columns;
};

// Points that the path passes near, from corner to corner.
std::vector<Point> waypoints(Target target, const LetterScoring& scoring, const LetterProfile& x,
                             const LetterProfile& y, Worker& worker) {
  std::vector<Point> points{{0, 0}};
  if (std::min(x.length(), y.length()) >= scoring.shortest_anchored) {
    const Consensus a(scoring, x), b(scoring, y);
    for (const Anchor& anchor : find_anchors(target, scoring.anchors, a.sequence(), b.sequence(),
                                             scoring.letters - 1, worker)) {
      for (size_t k = 0; k < anchor.length; k += kWaypointSpacing) {
        points.push_back({a.columns[anchor.x + k], b.columns[anchor.y + k]});
      }
    }
  }
  points.push_back({uint32_t(x.length()), uint32_t(y.length())});
  return points;
}

}  // namespace

Cells match_profiles(Target target, const LetterScoring& scoring, const LetterProfile& x,
                     const LetterProfile& y, bool x_is_fragment, Worker& worker) {
  const size_t letters = scoring.letters, depth = letters + 1;
  const size_t overhang = std::max(x.length(), y.length()) - std::min(x.length(), y.length());
  const std::vector<Point> points = waypoints(target, scoring, x, y, worker);
  const float anchored = float(kWaypointSpacing * (points.size() - 2)) /
                         std::max<size_t>(std::min(x.length(), y.length()), 1);
  const float unanchored = std::max(1 - 3 * anchored, 0.0f);
  const GapCosts x_costs(scoring, x, overhang, unanchored),
      y_costs(scoring, y, overhang, unanchored);
  worker.tick(x.length() + y.length());
  if (x_is_fragment) {
    for (const size_t end : {size_t{0}, x.length()}) x_costs.open[end] = x_costs.extend[end] = 0;
  }
  const Buffer<float> x_features = x.shares.copy(), y_features(y.scores.size());
  for (size_t i = 0; i < x.length(); ++i) x_features[i * depth + letters] = x_costs.existing[i];
  for (size_t j = 0; j < y.length(); ++j) {
    float* __restrict features = &y_features[j * depth];
    const float* __restrict scores = &y.scores[j * depth], existing = y_costs.existing[j];
    for (size_t k = 0; k < letters; ++k) features[k] = scores[k] - existing;
    features[letters] = -y.occupancy[j];
  }
  const auto whole = [](const LetterProfile& profile, const Buffer<float>& features,
                        const GapCosts& costs) {
    return Profile{features.data(), profile.occupancy.data(), costs.open.data(),
                   costs.extend.data(), profile.length()};
  };
  ProfileProblem problem{whole(x, x_features, x_costs), whole(y, y_features, y_costs), depth,
                         Opening::kWeighted};
  // Distant profiles may score below 0 even where they are homologous, and would jump over that.
  if (unanchored < 0.5f || overhang > std::min(x.length(), y.length())) {
    problem.jump = float(scoring.open + scoring.jump * scoring.extend);
  }

  worker.tick(x.length() + y.length());
  Cells matches;
  matches.room_for(std::min(x.length(), y.length()));
  Point at{0, 0};
  for (const Step step : align_along(target, problem, points, scoring.band, worker)) {
    if (step == kBoth) matches.push_back({uint32_t(x.columns[at.x]), uint32_t(y.columns[at.y]), 1});
    at.x += step != kOnlyY;
    at.y += step != kOnlyX;
  }
  return matches;
}

}  // namespace colinea
