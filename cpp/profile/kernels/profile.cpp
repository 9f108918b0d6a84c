// Row by row, with cell (i, j) at junctions i and j. A gap down a column (Gotoh's X state) is
// elementwise. For a gap along row i (his Y state), let paid(j) = x.extend[i] * (the occupancy of
// y's first j columns); then
//
//   along(j) = max over k < j of (here(k) + paid(k) - cost of opening at k) - paid(j)
//
// which is a prefix maximum. `here` is the better of a match and a gap down the column. A jump
// comes from `peak`, the best of all cells up to this row and column: a second prefix maximum.
#include "profile/kernels/profile.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

using V = Vector<float>;
constexpr size_t kWidth = kLanes<float>;
constexpr float kImpossible = -1e30f;
constexpr size_t kSavedRows = 32;  // for each level of refilling
// Bands are widened to multiples of this, the same on every target, so that all find the same path.
constexpr size_t kBandUnit = 16;

// One bit per lane for each choice made in a vector of cells.
struct Choices {
  using Bits = std::conditional_t<(kWidth > 8), uint16_t, uint8_t>;
  Bits down_beats_match, along_beats_both;
  Bits down_opens, along_opens;  // whether the best gap that leaves this cell starts in it
  // Whether a jump is the best way here, and whether the peak is elsewhere: above, or to the left.
  Bits jumps, peak_above, peak_left;
};

template <Opening kOpening, bool kJumps>
class ProfileAligner {
  static constexpr bool kWeighted = kOpening == Opening::kWeighted;

 public:
  ProfileAligner(const ProfileProblem& problem, Worker& worker)
      : problem_(problem),
        x_(problem.x),
        y_(problem.y),
        vectors_((y_.length / kBandUnit + 1) * kBandUnit / kWidth),
        features_(max<size_t>(problem.depth, 1) * vectors_),
        costs_(vectors_, Costs{}),
        states_(vectors_,
                State{broadcast(kImpossible), broadcast(kImpossible), broadcast(kImpossible)}),
        scores_(vectors_),
        row_starts_(x_.length + 2),
        worker_(worker) {
    if (problem.depth == 0) __builtin_memset(features_.data(), 0, vectors_ * sizeof(V));
    transpose_features();
    lay_out_costs();
    row_starts_[0] = 0;
    for (size_t i = 0; i <= x_.length; ++i) {
      row_starts_[i + 1] = row_starts_[i] + end_vector(i) - first_vector(i);
    }
  }

  ProfileAlignment align() {
    i_ = x_.length, j_ = y_.length;
    reversed_.room_for(i_ + j_);
    solve(0, x_.length + 1);
    Path path(reversed_.size());
    for (size_t k = 0; k < path.size(); ++k) path[k] = reversed_[path.size() - 1 - k];
    return {score_, static_cast<Path&&>(path)};
  }

 private:
  struct Costs {
    V open, extend, occupancy_before;
    // Weighted: half the occupancy after and before the junction. Summed: 1 at an inner junction.
    V leaving, arriving;
  };
  struct State {
    V best;  // of the last row filled
    V down;  // already advanced to the next row
    V peak;
  };

  size_t first_vector(size_t i) const {
    return problem_.band ? problem_.band[i].first / kBandUnit * (kBandUnit / kWidth) : 0;
  }
  size_t end_vector(size_t i) const {
    const size_t all = y_.length / kWidth + 1;
    if (!problem_.band) return all;
    return min((problem_.band[i].last / kBandUnit + 1) * (kBandUnit / kWidth), all);
  }

  static float leaving(const Profile& profile, size_t k) {
    if (k == profile.length) return 0;
    return kWeighted ? profile.occupancy[k] / 2 : k > 0;
  }
  static float arriving(const Profile& profile, size_t k) {
    return k > 0 ? profile.occupancy[k - 1] / 2 : 0;
  }

  // Column j - 1 is at junction j.
  void transpose_features() {
    const size_t depth = problem_.depth, stride = vectors_ * kWidth;
    for (size_t d = 0; d < depth; ++d) {
      float* row = reinterpret_cast<float*>(features_.data()) + d * stride;
      row[0] = 0;
      for (size_t j = y_.length + 1; j < stride; ++j) row[j] = 0;
    }
    for (size_t first = 0; first < y_.length; first += 64) {
      const size_t last = min(first + 64, y_.length);
      for (size_t d = 0; d < depth; ++d) {
        float* __restrict row = reinterpret_cast<float*>(features_.data()) + d * stride + 1;
        const float* __restrict source = y_.features + d;
        for (size_t j = first; j < last; ++j) row[j] = source[j * depth];
      }
    }
  }

  void lay_out_costs() {
    float occupancy = 0;
    for (size_t j = 0; j <= y_.length; ++j) {
      Costs& costs = costs_[j / kWidth];
      const auto lane = [j](V& vector) -> float& {
        return reinterpret_cast<float*>(&vector)[j % kWidth];
      };
      if (j > 0) occupancy += y_.occupancy[j - 1];
      lane(costs.open) = y_.open[j];
      lane(costs.extend) = y_.extend[j];
      lane(costs.occupancy_before) = occupancy;
      lane(costs.leaving) = leaving(y_, j);
      lane(costs.arriving) = arriving(y_, j);
    }
  }

  // Fills rows `first` to `end` - 1 from the state before them, and traces back through them.
  void solve(size_t first, size_t end) {
    const size_t vectors = row_starts_[end] - row_starts_[first];
    if (vectors * kWidth <= problem_.most_cells || end - first == 1) {
      Choices* choices = worker_.scratch<Choices>(vectors);
      fill(first, end, choices, true);
      return trace(first, choices);
    }
    const size_t parts = min(kSavedRows, end - first);
    const auto start = [&](size_t part) { return first + (end - first) * part / parts; };
    Buffer<State> saved[kSavedRows];
    for (size_t part = 0; part + 1 < parts; ++part) {
      saved[part] = states_.copy();
      fill(start(part), start(part + 1), worker_.scratch<Choices>(vectors_), false);
    }
    for (size_t part = parts; part-- > 0;) {
      if (part + 1 < parts) states_ = static_cast<Buffer<State>&&>(saved[part]);
      solve(start(part), start(part + 1));
    }
  }

  void fill(size_t first, size_t end, Choices* choices, bool keep_choices) {
    const Cell *bonus = problem_.bonus, *bonus_end = bonus + problem_.bonus_count;
    for (size_t i = first; i < end; ++i) {
      score_row(i);
      for (; bonus != bonus_end && bonus->row < i; ++bonus) {
        float* scores = reinterpret_cast<float*>(scores_.data());
        if (bonus->row + 1 == i) scores[bonus->column + 1] += bonus->value;
      }
      fill_row(i, choices);
      const size_t vectors = row_starts_[i + 1] - row_starts_[i];
      if (keep_choices) choices += vectors;
      worker_.tick(vectors * kWidth);
    }
    if (end > x_.length) score_ = states_[y_.length / kWidth].best[y_.length % kWidth];
  }

  // Moves the cursor up until it leaves row `first`, or reaches the origin.
  void trace(size_t first, const Choices* choices) {
    const auto chose = [&](Choices::Bits Choices::* choice) {
      const size_t at = row_starts_[i_] - row_starts_[first] + j_ / kWidth - first_vector(i_);
      return choices[at].*choice >> j_ % kWidth & 1;
    };
    while (i_ >= first && (i_ > 0 || j_ > 0)) {
      if (in_gap_down_) in_gap_down_ = !chose(&Choices::down_opens);
      const bool is_jumping = kJumps && !in_gap_down_ && (in_jump_ || chose(&Choices::jumps));
      if (is_jumping) {
        while (chose(&Choices::peak_left)) reversed_.push_back(kOnlyY), --j_;
        if ((in_jump_ = chose(&Choices::peak_above))) {
          reversed_.push_back(kOnlyX), --i_;
          continue;
        }
      }
      if (!in_gap_down_) {
        if (!is_jumping && chose(&Choices::along_beats_both)) {
          do reversed_.push_back(kOnlyY), --j_;
          while (!chose(&Choices::along_opens));
        }
        if (i_ == 0) return;
        in_gap_down_ = chose(&Choices::down_beats_match);
      }
      reversed_.push_back(in_gap_down_ ? kOnlyX : kBoth);
      --i_;
      j_ -= !in_gap_down_;
    }
  }

  // Adds up to four features in each pass over the row.
  void score_row(size_t i) {
    const size_t first = first_vector(i), end = end_vector(i);
    V* scores = scores_.data();
    Term* terms = terms_.reset(problem_.depth + 4);
    size_t count = 0;
    for (size_t d = 0; d < (i > 0 ? problem_.depth : 0); ++d) {
      terms[count] = {&features_[d * vectors_], x_.features[(i - 1) * problem_.depth + d]};
      count += terms[count].weight != 0;
    }
    for (size_t k = count; k < count + 4; ++k) terms[k] = {features_.data(), 0};
    const auto sum = [](Term a, Term b, size_t at) {
      return a.row[at] * a.weight + b.row[at] * b.weight;
    };
    const Term a = terms[0], b = terms[1];
    for (size_t at = first; at < end; ++at) scores[at] = sum(a, b, at);
    for (size_t k = 2; k < count; k += 4) {
      const Term a = terms[k], b = terms[k + 1], c = terms[k + 2], d = terms[k + 3];
      for (size_t at = first; at < end; ++at) scores[at] += sum(a, b, at) + sum(c, d, at);
    }
  }

  void fill_row(size_t i, Choices* choices) {
    const size_t first = first_vector(i), end = end_vector(i);
    const V impossible = broadcast(kImpossible);
    const V open = broadcast(x_.open[i]), extend = broadcast(x_.extend[i]);
    const V leaves = broadcast(leaving(x_, i)), arrives = broadcast(arriving(x_, i));
    const V next_occupancy = broadcast(i < x_.length ? x_.occupancy[i] : 0.0f);
    const V* scores = scores_.data();
    const Costs* all_costs = costs_.data();
    State* states = states_.data();
    const V jump = broadcast(problem_.jump);
    V reach = impossible, peak_so_far = impossible;
    V above_left = i == 0 ? V{} : first > first_vector(i - 1) ? states[first - 1].best : impossible;
    for (size_t at = first; at < end; ++at) {
      const Costs& costs = all_costs[at];
      const V above = states[at].best, down = states[at].down;
      const V match = shift_up<float>(above, above_left) + scores[at];
      above_left = above;
      const V closed_down = kWeighted ? down - costs.open * arrives : down;
      const V here = max(closed_down, match);

      const V paid = extend * costs.occupancy_before;
      const V opened_along =
          here + (paid - (kWeighted ? open * costs.leaving : open + leaves * costs.open));
      const V within = prefix_max<float>(opened_along, impossible);
      const V earlier = max(shift_up<float>(within, impossible), reach);
      reach = max(reach, broadcast_last<float>(within));
      const V along = earlier - (kWeighted ? paid + open * costs.arriving : paid);
      V best = max(along, here);
      using Bits = Choices::Bits;
      if constexpr (kJumps) {
        const V own_or_above = max(here, states[at].peak);
        const V row_peak = prefix_max<float>(own_or_above, impossible);
        const V peak = max(row_peak, peak_so_far);
        peak_so_far = max(peak_so_far, broadcast_last<float>(row_peak));
        choices->jumps = Bits(greater_bits<float>(peak - jump, best));
        choices->peak_above = Bits(greater_bits<float>(states[at].peak, here));
        choices->peak_left = Bits(greater_bits<float>(peak, own_or_above));
        states[at].peak = peak;
        best = max(best, peak - jump);
      }

      const V opened_down =
          best - (kWeighted ? costs.open * leaves : costs.open + costs.leaving * open);
      states[at].best = best;
      states[at].down = max(opened_down, down) - costs.extend * next_occupancy;
      choices->down_beats_match = Bits(greater_bits<float>(closed_down, match));
      choices->along_beats_both = Bits(greater_bits<float>(along, here));
      choices->down_opens = Bits(greater_bits<float>(opened_down, down));
      choices->along_opens = Bits(greater_bits<float>(opened_along, earlier));
      ++choices;
    }
  }

  struct Term {
    const V* row;
    float weight;
  };

  const ProfileProblem& problem_;
  const Profile &x_, &y_;
  const size_t vectors_;
  Buffer<V> features_;  // of y: a row of vectors for each
  Buffer<Costs> costs_;
  Buffer<State> states_;
  Buffer<V> scores_;
  Buffer<size_t> row_starts_;  // how many vectors the rows before each have
  Buffer<Term> terms_;
  Worker& worker_;
  float score_ = 0;
  // The traceback's cursor.
  size_t i_, j_;
  bool in_gap_down_ = false, in_jump_ = false;
  Path reversed_;
};

}  // namespace

ProfileAlignment align_profiles(const ProfileProblem& problem, Worker& worker) {
  if (problem.opening == Opening::kSummed)
    return ProfileAligner<Opening::kSummed, false>(problem, worker).align();
  if (problem.jump == 0) return ProfileAligner<Opening::kWeighted, false>(problem, worker).align();
  return ProfileAligner<Opening::kWeighted, true>(problem, worker).align();
}

}  // namespace colinea::COLINEA_TARGET
