// One pair, with y cut into one stripe of consecutive columns per lane (Farrar 2007). In the
// shifted scores of score_width.hpp, with g = open - extend:
//
//   down(i, j) = max(down(i-1, j), best(i-1, j) - g)
//   here(i, j) = max(best(i-1, j-1) + score(i, j), down(i, j))
//   best(i, j) = max(here(i, j), max over k < j of here(i, k) - g)
//
// `down` is Gotoh's X state, a gap down a column. The last term, his Y state, is a running maximum
// down each stripe. What a stripe inherits from those before it is kept beside the row, and applied
// when the row is read. The traceback needs only `best`.
#include "pairwise/kernels/score_width.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

// The scores of each letter against y, in striped order. Padding columns score below 0, so no local
// alignment ends in them.
template <class T>
class StripedProfile {
 public:
  StripedProfile(const Scoring& scoring, Sequence y)
      : depth(max<size_t>(divide_up(y.length, kLanes<T>), 1)),
        scoring_(scoring),
        codes_(depth * kLanes<T>, uint8_t(scoring.letters)),
        rows_(scoring.letters * depth) {
    for (size_t stripe = 0, j = 0; j < y.length; ++stripe) {
      for (size_t level = 0; level < depth && j < y.length; ++level) {
        codes_[level * kLanes<T> + stripe] = y.codes[j++];
      }
    }
  }

  // A row is filled when first used: DNA needs few of a matrix's letters.
  COLINEA_INLINE const Vector<T>* row(size_t letter) {
    if (!is_filled_[letter]) fill(letter);
    return &rows_[letter * depth];
  }

  const size_t depth;  // columns per stripe

 private:
  [[gnu::noinline]] void fill(size_t letter) {
    const size_t letters = scoring_.letters, elements = codes_.size();
    T scores[256];
    for (size_t other = 0; other < letters; ++other) {
      scores[other] = T(scoring_.matrix[letter * letters + other] + 2 * scoring_.extend);
    }
    scores[letters] = T(2 * scoring_.extend - 1);
    const uint8_t* __restrict codes = codes_.data();
    T* __restrict row = reinterpret_cast<T*>(&rows_[letter * depth]);
    for (size_t at = 0; at < elements; ++at) row[at] = scores[codes[at]];
    is_filled_[letter] = true;
  }

  const Scoring& scoring_;
  Buffer<uint8_t> codes_;
  Buffer<Vector<T>> rows_;
  bool is_filled_[256] = {};
};

template <class T>
class StripedAligner {
  using V = Vector<T>;

 public:
  // How many vectors of storage it needs, to keep this many rows.
  static size_t storage_for(const StripedProfile<T>& profile, size_t rows) {
    return (rows + 2) * (profile.depth + 1);
  }

  // The storage is for x.length + 1 rows if `keep_rows`, and otherwise for two.
  StripedAligner(const Scoring& scoring, const PairProblem& problem, StripedProfile<T>& profile,
                 V* storage, bool keep_rows, Worker& worker)
      : scoring_(scoring),
        problem_(problem),
        x_(problem.x),
        y_(problem.y),
        free_start_(problem.mode != Mode::kGlobal && !problem.anchored),
        keep_rows_(keep_rows),
        gap_(T(scoring.open - scoring.extend)),
        depth_(profile.depth),
        profile_(profile),
        worker_(worker),
        down_(storage),
        best_row_(down_ + depth_ + 1),
        rows_(best_row_ + depth_ + 1) {
    fill_first_row();
  }

  // For the score alone: call this for each row from 1 on, and then `score`. A row past x's end is
  // skipped.
  template <Mode kMode>
  COLINEA_INLINE void advance(size_t i) {
    if (i > x_.length) return;
    const V peak = fill_row<kMode == Mode::kLocal>(i);
    if constexpr (kMode == Mode::kLocal) peak_ = max(peak_, peak);
    if constexpr (kMode == Mode::kSemiGlobal) {
      peak_ = max(peak_, max(row(i)[last_level_], row(i)[depth_]) - T(shift(i, y_.length)));
    }
  }

  int64_t score() const {
    if (problem_.mode == Mode::kGlobal) return score_at(x_.length, y_.length);
    if (problem_.mode == Mode::kLocal) return largest(peak_);
    if (y_.length == 0) return 0;
    int64_t best = peak_[(y_.length - 1) / depth_];
    for (size_t j = 1; j < y_.length; ++j) best = max(best, score_at(x_.length, j));
    return best;
  }

  Optimum fill() {
    if (problem_.mode == Mode::kLocal) return fill_local();
    Optimum optimum{score_at(0, y_.length), 0, y_.length};
    for (size_t i = 1; i <= x_.length; ++i) {
      fill_row<false>(i);
      if (problem_.mode == Mode::kSemiGlobal && i < x_.length) improve(optimum, i, y_.length);
    }
    if (problem_.mode == Mode::kGlobal)
      return {score_at(x_.length, y_.length), x_.length, y_.length};
    for (size_t j = 0; j <= y_.length; ++j) improve(optimum, x_.length, j);
    return optimum;
  }

  void read_last_row(LastRow& last) const {
    const size_t i = x_.length;
    last.best.reset(y_.length + 1);
    last.in_gap.reset(y_.length + 1);
    last.best[0] = last.in_gap[0] = score_at(i, 0);
    for (size_t j = 1; j <= y_.length; ++j) {
      last.best[j] = score_at(i, j);
      last.in_gap[j] = down_[(j - 1) % depth_][(j - 1) / depth_] - shift(i, j);
    }
  }

  Traceback trace(const Optimum& optimum) const {
    Traceback result{optimum, optimum.x_end, optimum.y_end, {}};
    size_t &i = result.x_start, &j = result.y_start;
    Path reversed(i + j);
    Step* step = reversed.data();
    const auto go_back = [&](Step kind, size_t count) {
      for (size_t k = 0; k < count; ++k) *step++ = kind;
      if (kind != kOnlyY) i -= count;
      if (kind != kOnlyX) j -= count;
    };
    if (problem_.continues_gap_after) go_back(kOnlyX, length_of_continued_gap());
    while (i > 0 && j > 0) {
      const int64_t best = best_at(i, j);
      if (problem_.mode == Mode::kLocal && best == shift(i, j)) break;
      const int64_t score = scoring_.matrix[x_.codes[i - 1] * scoring_.letters + y_.codes[j - 1]];
      if (best == best_at(i - 1, j - 1) + score + shift(1, 1)) {
        go_back(kBoth, 1);
        continue;
      }
      for (size_t length = 1;; ++length) {
        const bool down = length <= i && best_at(i - length, j) - gap_ == best;
        if (!down && !(length <= j && best_at(i, j - length) - gap_ == best)) continue;
        go_back(down ? kOnlyX : kOnlyY, length);
        break;
      }
    }
    if (!free_start_) {
      go_back(kOnlyX, i);
      go_back(kOnlyY, j);
    }
    for (Step& forward : (result.path = Path(step - reversed.data()))) forward = *--step;
    return result;
  }

 private:
  int64_t shift(size_t i, size_t j) const { return scoring_.extend * int64_t(i + j); }

  // `depth_` vectors of scores, then one of what each stripe inherits.
  V* row(size_t i) const { return rows_ + (keep_rows_ ? i : i & 1) * (depth_ + 1); }

  T edge(size_t i, size_t j) const {
    if (free_start_) return T(shift(i, j));
    return j == 0 && (i == 0 || problem_.continues_gap_before) ? 0 : -gap_;
  }

  int64_t read(const V* row, size_t j) const {
    const uint32_t stripe = uint32_t(j - 1) / uint32_t(depth_);
    return max(row[j - 1 - stripe * depth_][stripe], row[depth_][stripe]);
  }
  int64_t best_at(size_t i, size_t j) const { return j == 0 ? edge(i, 0) : read(row(i), j); }
  int64_t score_at(size_t i, size_t j) const { return best_at(i, j) - shift(i, j); }

  void improve(Optimum& optimum, size_t i, size_t j) const {
    if (const int64_t score = score_at(i, j); score > optimum.score) optimum = {score, i, j};
  }

  size_t length_of_continued_gap() const {
    size_t length = 0;
    for (size_t k = 1; k <= x_.length; ++k) {
      if (best_at(x_.length - k, y_.length) > best_at(x_.length - length, y_.length)) length = k;
    }
    return length;
  }

  static T largest(V scores) { return prefix_max<T>(scores, V{})[kLanes<T> - 1]; }

  void fill_first_row() {
    T shifts[kLanes<T>];
    for (size_t stripe = 0; stripe < kLanes<T>; ++stripe) {
      shifts[stripe] = T(shift(0, stripe * depth_ + 1));
    }
    first_shifts_ = load(shifts);
    for (size_t level = 0; level < depth_; ++level) {
      row(0)[level] = free_start_ ? first_shifts_ + T(shift(0, level)) : broadcast<T>(-gap_);
      down_[level] = broadcast(kImpossible<T>);
    }
    row(0)[depth_] = broadcast(kImpossible<T>);
  }

  // Returns, if kLocal, the best unshifted score in each stripe.
  template <bool kLocal>
  COLINEA_INLINE V fill_row(size_t i) {
    worker_.tick(y_.length);  // first, or GCC keeps `peak` in memory so that it outlives the call
    const size_t depth = depth_;
    const V gap = broadcast(gap_), extend = broadcast(T(scoring_.extend));
    const V impossible = broadcast(kImpossible<T>);
    const V *above = row(i - 1), *scores = profile_.row(x_.codes[i - 1]);
    V *current = row(i), *downs = down_;
    const V inherited = above[depth];
    V diagonal = shift_up<T>(max(above[depth - 1], inherited), broadcast(edge(i - 1, 0)));
    V along = impossible, zero = first_shifts_ + T(shift(i, 0)), peak{};
#pragma GCC unroll 2
    for (size_t level = 0; level < depth; ++level) {
      V here = diagonal + scores[level];
      if constexpr (kLocal) {
        here = max(here, zero);
        peak = max(peak, here - zero);
        zero += extend;
      }
      diagonal = max(above[level], inherited);
      const V down = max(downs[level], diagonal - gap);
      downs[level] = down;
      here = max(here, down);
      current[level] = max(here, along);
      along = max(along, here - gap);
    }
    current[depth] = prefix_max<T>(shift_up<T>(along, broadcast<T>(edge(i, 0) - gap_)), impossible);
    return peak;
  }

  Optimum fill_local() {
    Optimum optimum{0, 0, 0};
    for (size_t i = 1; i <= x_.length; ++i) {
      const T peak = largest(fill_row<true>(i));
      if (peak <= optimum.score) continue;
      optimum = {peak, i, 1};
      if (!keep_rows_) __builtin_memcpy(best_row_, row(i), (depth_ + 1) * sizeof(V));
    }
    if (optimum.score == 0) return optimum;
    const V* best_row = keep_rows_ ? row(optimum.x_end) : best_row_;
    size_t& j = optimum.y_end;
    while (read(best_row, j) - shift(optimum.x_end, j) != optimum.score) ++j;
    return optimum;
  }

  const Scoring& scoring_;
  const PairProblem problem_;
  const Sequence x_, y_;
  const bool free_start_, keep_rows_;
  const T gap_;
  const size_t depth_;
  const size_t last_level_ = (y_.length + depth_ - 1) % depth_;  // that of y's last column
  StripedProfile<T>& profile_;
  Worker& worker_;
  V *const down_, *const best_row_, *const rows_;
  V first_shifts_{};  // shift(0, j) at the top of each stripe
  V peak_{};          // the best unshifted scores at which an alignment may end, so far
};

// Returns use(aligner).
template <class Use>
COLINEA_INLINE auto with_aligner(const Scoring& scoring, const PairProblem& problem, bool keep_rows,
                                 Worker& worker, Use use) {
  return with_score_type(scoring, problem.x.length, problem.y.length, [&](auto type) {
    using T = decltype(type);
    StripedProfile<T> profile(scoring, problem.y);
    const size_t rows = keep_rows ? problem.x.length + 1 : 2;
    auto* storage = worker.scratch<Vector<T>>(StripedAligner<T>::storage_for(profile, rows));
    StripedAligner<T> aligner(scoring, problem, profile, storage, keep_rows, worker);
    return use(aligner);
  });
}

// A row cannot start until the running maximum has crossed the stripes of the row before. Two xs
// take turns, so that each fills the other's wait.
template <class T, Mode kMode>
void score_in_turns(const Scoring& scoring, const Sequence* xs, size_t count, Sequence y,
                    int64_t* scores, Worker& worker) {
  StripedProfile<T> profile(scoring, y);
  const size_t each = StripedAligner<T>::storage_for(profile, 2);
  Vector<T>* storage = worker.scratch<Vector<T>>(2 * each);
  for (size_t k = 0; k < count; k += 2) {
    const Sequence x = xs[k], next = k + 1 < count ? xs[k + 1] : Sequence{};
    StripedAligner<T> first(scoring, {x, y, kMode}, profile, storage, false, worker);
    StripedAligner<T> second(scoring, {next, y, kMode}, profile, storage + each, false, worker);
    for (size_t i = 1; i <= max(x.length, next.length); ++i) {
      first.template advance<kMode>(i);
      second.template advance<kMode>(i);
    }
    scores[k] = first.score();
    if (k + 1 < count) scores[k + 1] = second.score();
  }
}

}  // namespace

Optimum score_pair(const Scoring& scoring, const PairProblem& problem, LastRow* last_row,
                   Worker& worker) {
  return with_aligner(scoring, problem, false, worker, [&](auto& aligner) {
    const Optimum optimum = aligner.fill();
    if (last_row) aligner.read_last_row(*last_row);
    return optimum;
  });
}

Traceback trace_pair(const Scoring& scoring, const PairProblem& problem, Worker& worker) {
  return with_aligner(scoring, problem, true, worker,
                      [](auto& aligner) { return aligner.trace(aligner.fill()); });
}

void score_against(const Scoring& scoring, Mode mode, const Sequence* xs, size_t count, Sequence y,
                   int64_t* scores, Worker& worker) {
  with_score_type(scoring, longest(xs, count), y.length, [&](auto type) {
    with_mode(mode, [&](auto constant) {
      score_in_turns<decltype(type), decltype(constant)::value>(scoring, xs, count, y, scores,
                                                                worker);
    });
  });
}

}  // namespace colinea::COLINEA_TARGET
