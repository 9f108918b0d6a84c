// The automaton reads the same in both directions, so one sweep serves both. For cell (i, j), with
// "-1" meaning the previous row or column in the direction of travel:
//
//   arriving = any(i-1, j-1) + begin_x[i] begin_y[j]
//   match    = arriving * odds(i, j)
//   down[c]  = open_y[c] match(i-1, j) + extend[c] down[c](i-1, j)
//   along[c] = open_x[c] match(i, j-1) + extend[c] along[c](i, j-1)
//   jumped   = jump * (the sum of match over all cells up to row i and column j)
//   any      = match + jumped + sum over c of (down[c] + along[c])
//
// These are the M, X (down a column) and Y (along a row) states of a pair-HMM. Rows are striped as
// in Farrar (2007), and posterior = forward match * backward arriving / total. `along` is first
// computed within each stripe alone; what it inherits from earlier stripes is added when the next
// row reads `any`.
//
// Each forward row is scaled by a power of two, and the same backward row by the total over that.
// A path that underflows in one sweep then overflows in the other, or makes the two totals
// disagree, and the pair is run again in a number type of wider range. Only a path that trails by
// 2^180 from one end and by 2^30 from the other can go unnoticed.
#include "posterior/kernels/forward_backward.hpp"

#include "posterior/kernels/match_odds.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

constexpr double kTotalTolerance = 2e-3;

template <class T>
constexpr int kMaxExponent = std::is_same_v<T, float>    ? __FLT_MAX_EXP__
                             : std::is_same_v<T, double> ? __DBL_MAX_EXP__
                                                         : __LDBL_MAX_EXP__;

template <class T>
T power_of_two(int exponent) {
  if constexpr (std::is_same_v<T, long double>) {
    return __builtin_ldexpl(1, exponent);
  } else {
    return T(__builtin_ldexp(1, exponent));
  }
}

template <class T>
int exponent_of(T value) {
  return std::is_same_v<T, long double> ? __builtin_ilogbl(value) : __builtin_ilogb(double(value));
}

// A sum of any magnitude: mantissa * 2^exponent.
struct Total {
  double mantissa = 0;
  int exponent = 0;

  template <class T>
  void add(T value, int scale) {
    if (value == 0) return;
    if (!__builtin_isfinite(value)) {
      mantissa = __builtin_nan("");
      return;
    }
    const int own = exponent_of(value);
    const int common = mantissa == 0 ? own + scale : max(exponent, own + scale);
    const double fraction = double(value / power_of_two<T>(own));
    mantissa = __builtin_ldexp(mantissa, exponent - common) +
               __builtin_ldexp(fraction, own + scale - common);
    exponent = common;
  }

  double log() const { return __builtin_log(mantissa) + exponent * __builtin_log(2.0); }
};

template <class T, bool kJumps>
class Solver {
  using V = Vector<T>;

 public:
  Solver(const Automaton& automaton, const WeightedSequence& y, Worker& worker)
      : automaton_(automaton),
        worker_(worker),
        layout_(y.length),
        odds_(automaton, y, layout_),
        columns_(layout_.vectors, ColumnWeights{}),
        flanks_(kFlankRows * layout_.vectors, V{}),
        states_(layout_.vectors),
        decay_((layout_.depth + 1) * kGapClasses),
        posterior_row_(layout_.vectors),
        kept_(divide_up(layout_.depth, 4) * 4, 0),
        y_(y) {
    stripe_flanks();
    tabulate_decay();
  }

  // Returns false when T has too little range for this pair.
  bool solve(const WeightedSequence& x, Posterior& posterior) {
    if (!spans_a_stripe_) return false;
    V* matches = worker_.scratch<V>(x.length * layout_.vectors + odds_.storage_for(x));
    odds_.start(x, matches + x.length * layout_.vectors);
    scales_.reset(x.length);
    jump_ = T(automaton_.jump / (double(x.length) * y_.length));
    const Total total = forward(x, matches);
    if (!(total.mantissa > 0)) return false;
    const Total check = backward(x, matches, total);
    if (!(__builtin_fabs(check.log() - total.log()) < kTotalTolerance)) return false;
    posterior.log_total = total.log();
    Cell* cell = posterior.cells.reset(found_.size());
    for (size_t k = found_.size(); k-- > 0;) *cell++ = found_[k];
    if (automaton_.keep_forward) keep_forward(matches, posterior);
    return true;
  }

 private:
  struct ColumnWeights {
    V open[2][kGapClasses];  // for the backward sweep, then the forward one
  };
  struct ColumnState {
    V any;
    V down[kGapClasses];  // already advanced to the next row
    V jumped;             // from the matches of its own stripe
  };
  // y's begin and end weights, for the row at that end of x and for all the others.
  enum FlankRow { kBeginEdge, kBeginInner, kEndEdge, kEndInner, kFlankRows };

  // Forward rows keep their largest value within these powers of two. That leaves room above for
  // one more row's growth, and most of the range below for paths that are behind for now.
  static constexpr int kHighest = kMaxExponent<T> / 4 * 3;
  static constexpr int kUsual = kHighest - 24, kLowest = kUsual - 16;

  static T* elements(V* row) { return reinterpret_cast<T*>(row); }
  V* flank(FlankRow row) const { return &flanks_[row * layout_.vectors]; }

  void stripe_flanks() {
    layout_.for_each_column([&](size_t j, size_t at) {
      const ResidueWeights& weights = y_.weights[j];
      ColumnWeights& column = columns_[at / kLanes<T>];
      for (size_t c = 0; c < kGapClasses; ++c) {
        elements(&column.open[true][c])[at % kLanes<T>] = weights.open[c];
        if (j > 0) elements(&column.open[false][c])[at % kLanes<T>] = y_.weights[j - 1].open[c];
      }
      elements(flank(kBeginEdge))[at] = weights.begin;
      elements(flank(kEndEdge))[at] = weights.end;
      if (automaton_.local || j == 0) elements(flank(kBeginInner))[at] = weights.begin;
      if (automaton_.local || j + 1 == y_.length) elements(flank(kEndInner))[at] = weights.end;
    });
  }

  void tabulate_decay() {
    T slowest = 0;
    for (size_t c = 0; c < kGapClasses; ++c) {
      decay_[c] = 1;
      for (size_t k = 1; k <= layout_.depth; ++k) {
        decay_[k * kGapClasses + c] = decay_[(k - 1) * kGapClasses + c] * automaton_.extend[c];
      }
      slowest = max(slowest, decay_[layout_.depth * kGapClasses + c]);
    }
    // Otherwise both sweeps would lose the same long gaps, and their totals would still agree.
    spans_a_stripe_ = slowest > power_of_two<T>(-kMaxExponent<T> / 4) ||
                      (automaton_.extend[0] == 0 && automaton_.extend[1] == 0);
  }

  void start_sweep() {
    for (ColumnState& state : states_) state = ColumnState{};
    for (PerStripe<T>& inherited : inherited_) inherited = {};
    jumped_in_ = leaving_ = {};
  }

  void bank(Total& total, int scale) {
    total.add(leaving_.sum(), scale);
    leaving_ = {};
  }

  // Multiplies all that passes from row to row by 2^exponent.
  void rescale(int exponent) {
    const V factor = broadcast(power_of_two<T>(exponent));
    for (ColumnState& state : states_) {
      state.any *= factor;
      state.jumped *= factor;
      for (V& down : state.down) down *= factor;
    }
    for (V& part : jumped_in_.part) part *= factor;
    for (PerStripe<T>& inherited : inherited_) {
      for (V& part : inherited.part) part *= factor;
    }
  }

  Total forward(const WeightedSequence& x, V* matches) {
    const T highest = power_of_two<T>(kHighest), lowest = power_of_two<T>(kLowest);
    Total total;
    int scale = -kUsual;  // true value = stored value * 2^scale
    T one = power_of_two<T>(-scale), ended = 0;
    start_sweep();
    for (size_t i = 0; i < x.length; ++i, matches += layout_.vectors) {
      scales_[i] = scale;
      PerStripe<T> peak{};
      sweep_row<true>(x, i, one, [&](size_t part, size_t, size_t at, V, V match, V any) {
        matches[at] = match;
        peak.part[part] = max(peak.part[part], any);
      });
      if (!peak.exceeds(highest) && (peak.exceeds(lowest) || ended > lowest)) continue;
      // Paths that have ended count too. Were the scale to fall below them, the backward sweep
      // would start out of range, and miss a path that this one had lost.
      bank(total, scale);
      if (total.mantissa != 0) ended = T(total.mantissa) * power_of_two<T>(total.exponent - scale);
      const T largest = max(peak.largest(), ended);
      if (!__builtin_isfinite(largest)) return Total{};
      if (largest == 0) continue;
      const int change = min(kUsual - exponent_of(largest), kHighest);
      rescale(change);
      ended *= power_of_two<T>(change);
      scale -= change;
      one = power_of_two<T>(-scale);
    }
    bank(total, scale);
    return total;
  }

  Total backward(const WeightedSequence& x, const V* matches, const Total& total) {
    const V least = broadcast(T(automaton_.threshold * total.mantissa));
    V* const products = posterior_row_.data();
    uint16_t* const kept = kept_.data();
    Total check;
    int scale = total.exponent - scales_[x.length - 1];
    T one = power_of_two<T>(-scale);
    found_.resize(0);
    start_sweep();
    for (size_t i = x.length; i-- > 0;) {
      if (const int change = scale - (total.exponent - scales_[i])) {
        bank(check, scale);
        rescale(change);
        scale -= change;
        one = power_of_two<T>(-scale);
      }
      const V* forward_row = matches + i * layout_.vectors;
      sweep_row<false>(x, i, one, [&](size_t part, size_t level, size_t at, V arriving, V, V) {
        products[at] = forward_row[at] * arriving;
        const unsigned bits = greater_bits<T>(products[at], least) << part * kLanes<T>;
        kept[level] = part == 0 ? bits : kept[level] | bits;
      });
      collect_row(i, T(1 / total.mantissa));
    }
    bank(check, scale);
    return check;
  }

  void keep_forward(V* matches, Posterior& posterior) const {
    WideNumber* next = posterior.forward.reset(posterior.cells.size());
    for (const Cell& cell : posterior.cells) {
      const size_t at = layout_.element(cell.column / layout_.depth, cell.column % layout_.depth);
      int exponent;
      const auto fraction =
          __builtin_frexpl(elements(matches + cell.row * layout_.vectors)[at], &exponent);
      *next++ = {float(fraction), exponent + scales_[cell.row]};
    }
  }

  // Bit s of kept_[level] marks a cell of stripe s. Four levels are tested at a time.
  void collect_row(size_t i, T normaliser) {
    const T* products = elements(posterior_row_.data());
    Cell* cell = found_.room_for(layout_.length);
    for (size_t first = 0; first < layout_.depth; first += 4) {
      uint64_t bits;
      __builtin_memcpy(&bits, &kept_[first], sizeof bits);
      for (; bits; bits &= bits - 1) {
        const size_t bit = __builtin_ctzll(bits);
        const size_t level = first + bit / kStripes, stripe = bit % kStripes;
        const float value = float(products[layout_.element(stripe, level)] * normaliser);
        *cell++ = {uint32_t(i), uint32_t(stripe * layout_.depth + level), min(value, 1.0f)};
      }
    }
    found_.set_end(cell);
  }

  // Advances by row i. `one` is the stored value of weight 1. Calls
  // visit(part, level, index in the row, arriving, match, any) for each vector.
  template <bool kForward, class Visit>
  COLINEA_INLINE void sweep_row(const WeightedSequence& x, size_t i, T one, Visit visit) {
    const size_t depth = layout_.depth;
    const ResidueWeights& residue = x.weights[i];
    const ResidueWeights& before_gap = kForward || i == 0 ? residue : x.weights[i - 1];
    const V* begins = flank(i == 0 ? kBeginEdge : kBeginInner);
    const V* ends = flank(i + 1 == x.length ? kEndEdge : kEndInner);
    const V *entries = kForward ? begins : ends, *exits = kForward ? ends : begins;
    const V entry = broadcast(one * (kForward ? residue.begin : residue.end));
    const V exit = broadcast<T>(kForward ? residue.end : residue.begin);
    const V open[] = {broadcast<T>(before_gap.open[0]), broadcast<T>(before_gap.open[1])};
    const V extend[] = {broadcast<T>(automaton_.extend[0]), broadcast<T>(automaton_.extend[1])};
    const V jump = broadcast(jump_);
    const V* odds = odds_.row(i);
    const ColumnWeights* columns = columns_.data();
    ColumnState* states = states_.data();
    const T* decay = decay_.data();

    const auto completed = [&](size_t part, size_t at, size_t step) {
      const T* left = decay + step * kGapClasses;
      V inherited = inherited_[0].part[part] * left[0] + inherited_[1].part[part] * left[1];
      if constexpr (kJumps) inherited += jumped_in_.part[part];
      return states[at].any + inherited;
    };
    PerStripe<T> diagonals, outgoing[kGapClasses], jumping;
    for (size_t part = 0; part < kParts<T>; ++part) {
      diagonals.part[part] = completed(part, part * depth + (kForward ? depth - 1 : 0), depth - 1);
    }
    diagonals = diagonals.template moved<kForward, 1>();

#pragma GCC unroll 2
    for (size_t part = 0; part < kParts<T>; ++part) {
      V diagonal = diagonals.part[part], along[kGapClasses] = {}, leaving{}, row_sum{};
      for (size_t step = 0; step < depth; ++step) {
        const size_t level = kForward ? step : depth - 1 - step, at = part * depth + level;
        ColumnState& state = states[at];
        const V arriving = diagonal + entry * entries[at];
        const V match = arriving * odds[at];
        diagonal = completed(part, at, step);
        V any = match + ((state.down[0] + along[0]) + (state.down[1] + along[1]));
        if constexpr (kJumps) {
          row_sum += jump * match;
          any += state.jumped += row_sum;
        }
        for (size_t c = 0; c < kGapClasses; ++c) {
          state.down[c] = columns[at].open[kForward][c] * match + extend[c] * state.down[c];
          along[c] = open[c] * match + extend[c] * along[c];
        }
        state.any = any;
        leaving += match * exits[at];
        visit(part, level, at, arriving, match, any);
      }
      leaving_.part[part] += leaving * exit;
      for (size_t c = 0; c < kGapClasses; ++c) outgoing[c].part[part] = along[c];
      jumping.part[part] = row_sum;
    }
    if constexpr (kJumps) {
      const PerStripe<T> sums = carry<kForward>(jumping.template moved<kForward, 1>(), 1);
      for (size_t part = 0; part < kParts<T>; ++part) jumped_in_.part[part] += sums.part[part];
    }
    for (size_t c = 0; c < kGapClasses; ++c) {
      inherited_[c] = carry<kForward>(outgoing[c].template moved<kForward, 1>(),
                                      decay[depth * kGapClasses + c]);
    }
    worker_.tick(layout_.length);
  }

  // Sums what each stripe inherits from all those before it, doubling the reach at each step.
  // `decay` spans kCount stripes; the last step applies two halves, since their product may
  // underflow where the result does not.
  template <bool kForward, size_t kCount = 1>
  COLINEA_INLINE static PerStripe<T> carry(PerStripe<T> sums, T decay) {
    const PerStripe<T> earlier = sums.template moved<kForward, kCount>();
    for (size_t p = 0; p < kParts<T>; ++p) sums.part[p] += earlier.part[p] * decay;
    if constexpr (4 * kCount < kStripes) {
      return carry<kForward, 2 * kCount>(sums, decay * decay);
    } else {
      const PerStripe<T> far = sums.template moved<kForward, 2 * kCount>();
      for (size_t p = 0; p < kParts<T>; ++p) sums.part[p] += far.part[p] * decay * decay;
      return sums;
    }
  }

  const Automaton& automaton_;
  Worker& worker_;
  const StripedLayout<T> layout_;
  MatchOdds<T> odds_;
  Buffer<ColumnWeights> columns_;
  Buffer<V> flanks_;
  Buffer<ColumnState> states_;
  Buffer<T> decay_;  // [k * kGapClasses + c] = extend[c]^k
  Buffer<V> posterior_row_;
  Buffer<uint16_t> kept_;
  Buffer<int> scales_;  // of each forward row
  Cells found_;         // last row first
  const WeightedSequence& y_;
  PerStripe<T> inherited_[kGapClasses];  // `along` as it enters each stripe of the last row swept
  PerStripe<T> leaving_;                 // weight of the paths that ended and are not yet banked
  PerStripe<T> jumped_in_;               // `jumped` from the matches of earlier stripes
  T jump_;
  bool spans_a_stripe_;
};

template <bool kJumps>
void solve_all(const Automaton& automaton, const WeightedSequence* xs, size_t count,
               const WeightedSequence& y, Posterior* posteriors, Worker& worker) {
  Solver<float, kJumps> solver(automaton, y, worker);
  for (size_t k = 0; k < count; ++k) {
    if (!solver.solve(xs[k], posteriors[k]) &&
        !Solver<double, kJumps>(automaton, y, worker).solve(xs[k], posteriors[k]) &&
        !Solver<long double, kJumps>(automaton, y, worker).solve(xs[k], posteriors[k])) {
      posteriors[k].log_total = __builtin_nan("");
    }
  }
}

}  // namespace

void forward_backward(const Automaton& automaton, const WeightedSequence* xs, size_t count,
                      const WeightedSequence& y, Posterior* posteriors, Worker& worker) {
  (automaton.jump > 0 ? solve_all<true> : solve_all<false>)(automaton, xs, count, y, posteriors,
                                                            worker);
}

}  // namespace colinea::COLINEA_TARGET
