// One pair, with y cut into one stripe of consecutive columns per lane. In the shifted scores of
// score_width.hpp, with g = open - extend:
//
//   down(i, j) = max(down(i-1, j), best(i-1, j) - g)
//   here(i, j) = max(best(i-1, j-1) + score(i, j), down(i, j))
//   best(i, j) = max(here(i, j), max over k < j of here(i, k) - g)
//
// The last term is a running maximum down each stripe. What a stripe inherits from those before it
// is kept beside the row, and applied when the row is read. The traceback needs only `best`.
#include "kernels/score_width.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

template <class T>
class StripedAligner {
  using V = Vector<T>;

 public:
  StripedAligner(const Scoring& scoring, const PairProblem& problem, bool keep_rows, Worker& worker)
      : scoring_(scoring),
        problem_(problem),
        x_(problem.x),
        y_(problem.y),
        free_start_(problem.mode != Mode::kGlobal && !problem.anchored),
        keep_rows_(keep_rows),
        gap_(T(scoring.open - scoring.extend)),
        depth_(max<size_t>(divide_up(y_.length, kLanes<T>), 1)),
        worker_(worker) {
    const size_t rows = keep_rows ? x_.length + 1 : 2;
    down_ = worker.scratch<V>((scoring.letters + 1) * depth_ + (rows + 1) * (depth_ + 1));
    profile_ = down_ + depth_;
    best_row_ = profile_ + scoring.letters * depth_;
    rows_ = best_row_ + depth_ + 1;
    fill_profile();
  }

  Optimum fill() {
    fill_first_row();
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

  // Padding columns score below 0, so no local alignment ends in them.
  void fill_profile() {
    const size_t letters = scoring_.letters, elements = depth_ * kLanes<T>;
    uint8_t present[256] = {};
    for (size_t i = 0; i < x_.length; ++i) present[x_.codes[i]] = 1;
    Buffer<uint8_t> striped(elements, uint8_t(letters));
    for (size_t stripe = 0, j = 0; j < y_.length; ++stripe) {
      for (size_t level = 0; level < depth_ && j < y_.length; ++level) {
        striped[level * kLanes<T> + stripe] = y_.codes[j++];
      }
    }
    const uint8_t* __restrict codes = striped.data();
    for (size_t letter = 0; letter < letters; ++letter) {
      if (!present[letter]) continue;
      T scores[256];
      for (size_t other = 0; other < letters; ++other) {
        scores[other] = T(scoring_.matrix[letter * letters + other] + shift(1, 1));
      }
      scores[letters] = T(shift(1, 1) - 1);
      T* __restrict profile = reinterpret_cast<T*>(profile_ + letter * depth_);
      for (size_t at = 0; at < elements; ++at) profile[at] = scores[codes[at]];
    }
  }

  void fill_first_row() {
    for (size_t stripe = 0; stripe < kLanes<T>; ++stripe) {
      first_shifts_[stripe] = T(shift(0, stripe * depth_ + 1));
    }
    for (size_t level = 0; level < depth_; ++level) {
      row(0)[level] = free_start_ ? first_shifts_ + T(shift(0, level)) : broadcast<T>(-gap_);
      down_[level] = broadcast(kImpossible<T>);
    }
    row(0)[depth_] = broadcast(kImpossible<T>);
  }

  // Returns, if kLocal, the best unshifted score in each stripe.
  template <bool kLocal>
  COLINEA_INLINE V fill_row(size_t i) {
    const size_t depth = depth_;
    const V gap = broadcast(gap_), extend = broadcast(T(scoring_.extend));
    const V impossible = broadcast(kImpossible<T>);
    const V *above = row(i - 1), *scores = profile_ + x_.codes[i - 1] * depth;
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
    worker_.tick(y_.length);
    return peak;
  }

  Optimum fill_local() {
    Optimum optimum{0, 0, 0};
    for (size_t i = 1; i <= x_.length; ++i) {
      const T peak = prefix_max<T>(fill_row<true>(i), V{})[kLanes<T> - 1];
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
  const PairProblem& problem_;
  const Sequence x_, y_;
  const bool free_start_, keep_rows_;
  const T gap_;
  const size_t depth_;  // columns per stripe
  Worker& worker_;
  V first_shifts_{};  // shift(0, j) at the top of each stripe
  V *down_, *profile_, *best_row_, *rows_;
};

}  // namespace

Optimum score_pair(const Scoring& scoring, const PairProblem& problem, LastRow* last_row,
                   Worker& worker) {
  return with_score_type(scoring, problem.x.length, problem.y.length, [&](auto type) {
    StripedAligner<decltype(type)> aligner(scoring, problem, false, worker);
    const Optimum optimum = aligner.fill();
    if (last_row) aligner.read_last_row(*last_row);
    return optimum;
  });
}

Traceback trace_pair(const Scoring& scoring, const PairProblem& problem, Worker& worker) {
  return with_score_type(scoring, problem.x.length, problem.y.length, [&](auto type) {
    StripedAligner<decltype(type)> aligner(scoring, problem, true, worker);
    return aligner.trace(aligner.fill());
  });
}

}  // namespace colinea::COLINEA_TARGET
