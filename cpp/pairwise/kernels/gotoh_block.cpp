// Scores of many pairs: each lane holds its own y, and all lanes meet the same x. A tile of a few
// columns stays in registers while it moves down x.
//
// Global and semi-global scores are shifted as score_width.hpp describes, which spares the two
// extension steps. Local scores are not, because their floor of zero would move.
// Padding columns score 0, which carries a semi-global score from y's true end to the border.
#include "pairwise/kernels/score_width.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

constexpr size_t kTile = 4;

template <class T, Mode kMode>
class BlockScorer {
  using V = Vector<T>;
  static constexpr bool kLocal = kMode == Mode::kLocal;

 public:
  // Takes up to one vector of ys.
  BlockScorer(const Scoring& scoring, const Sequence* ys, size_t count, size_t longest_x,
              Worker& worker)
      : scoring_(scoring),
        ys_(ys),
        count_(count),
        shift_(kLocal ? 0 : scoring.extend),
        gap_(T(scoring.open - shift_)),
        worker_(worker) {
    for (size_t lane = 0; lane < count; ++lane) width_ = max(width_, ys[lane].length);
    width_ = divide_up(width_, kTile) * kTile;
    profile_ = worker.scratch<V>(scoring.letters * width_ + (width_ + 1) + 2 * longest_x);
    last_row_ = profile_ + scoring.letters * width_;
    borders_ = reinterpret_cast<Border*>(last_row_ + width_ + 1);
    fill_profile();
  }

  void score(const Sequence& x, int64_t* scores) {
    for (size_t i = 0; i < x.length; ++i) {
      borders_[i] = {broadcast(edge(i + 1)), broadcast<T>(edge(i + 1) - gap_)};
    }
    last_row_[0] = broadcast(edge(x.length));
    V peak{};
    for (size_t column = 0; column < width_; column += kTile) peak = sweep_tile(x, column, peak);
    if constexpr (kMode == Mode::kSemiGlobal) {
      for (size_t j = 0; j <= width_; ++j) peak = max(peak, last_row_[j] - shift(x.length + j));
      for (size_t i = 0; i < x.length; ++i)
        peak = max(peak, borders_[i].best - shift(i + 1 + width_));
    }
    for (size_t lane = 0; lane < count_; ++lane) {
      const size_t end = ys_[lane].length;
      scores[lane] = kMode == Mode::kGlobal ? int64_t(last_row_[end][lane]) - shift(x.length + end)
                                            : peak[lane];
    }
  }

 private:
  // What one row passes from a tile to the next.
  struct Border {
    V best, along;
  };

  T shift(size_t steps) const { return T(shift_ * int64_t(steps)); }

  // The score `steps` cells from the origin, along the first row or column.
  T edge(size_t steps) const {
    if constexpr (kMode == Mode::kGlobal) return steps ? -gap_ : 0;
    return shift(steps);
  }

  // Laid out as [tile][letter of x][column in the tile].
  void fill_profile() {
    const size_t letters = scoring_.letters;
    for (size_t at = 0; at < letters * width_; ++at) profile_[at] = broadcast(shift(2));
    for (size_t j = 0; j < width_; ++j) {
      T* column = reinterpret_cast<T*>(profile_ + j / kTile * kTile * letters + j % kTile);
      for (size_t lane = 0; lane < count_; ++lane) {
        if (j >= ys_[lane].length) continue;
        const int64_t* scores = scoring_.matrix + ys_[lane].codes[j] * letters;
        for (size_t letter = 0; letter < letters; ++letter) {
          column[letter * kTile * kLanes<T> + lane] = T(scores[letter] + 2 * shift_);
        }
      }
    }
  }

  COLINEA_INLINE V sweep_tile(const Sequence& x, size_t column, V peak) {
    const V gap = broadcast(gap_), extend = broadcast(T(scoring_.extend));
    const V* profile = profile_ + column * scoring_.letters;
    V corner = broadcast(edge(column)), above[kTile], down[kTile];
    for (size_t k = 0; k < kTile; ++k) {
      above[k] = broadcast(edge(column + k + 1));
      down[k] = above[k] - gap;
    }
    Border* border = borders_;
    const uint8_t* end = x.codes + x.length;
#pragma GCC unroll 2
    for (const uint8_t* code = x.codes; code != end; ++code, ++border) {
      const V* scores = profile + *code * kTile;
      V diagonal = corner, along = border->along;
      corner = border->best;
      for (size_t k = 0; k < kTile; ++k) {
        V best = diagonal + scores[k];
        diagonal = above[k];
        if constexpr (kLocal) {
          best = max(best, V{});
          peak = max(peak, best);
        }
        above[k] = best = max(max(best, down[k]), along);
        const V opened = best - gap;
        down[k] = max(kLocal ? down[k] - extend : down[k], opened);
        along = max(kLocal ? along - extend : along, opened);
      }
      *border = {above[kTile - 1], along};
    }
    for (size_t k = 0; k < kTile; ++k) last_row_[column + k + 1] = above[k];
    worker_.tick(x.length * kTile);
    return peak;
  }

  const Scoring& scoring_;
  const Sequence* ys_;
  const size_t count_;
  const int64_t shift_;
  const T gap_;
  Worker& worker_;
  size_t width_ = 0;  // the longest y, rounded up to whole tiles
  V *profile_, *last_row_;
  Border* borders_;
};

}  // namespace

void score_block(const Scoring& scoring, Mode mode, const Sequence* xs, size_t x_count,
                 const Sequence* ys, size_t y_count, int64_t* scores, Worker& worker) {
  const size_t longest_x = longest(xs, x_count);
  with_score_type(scoring, longest_x, longest(ys, y_count), [&](auto type) {
    using T = decltype(type);
    with_mode(mode, [&](auto constant) {
      for (size_t first = 0; first < y_count; first += kLanes<T>) {
        const size_t count = min(kLanes<T>, y_count - first);
        BlockScorer<T, decltype(constant)::value> scorer(scoring, ys + first, count, longest_x,
                                                         worker);
        for (size_t k = 0; k < x_count; ++k) scorer.score(xs[k], scores + k * y_count + first);
      }
    });
  });
}

}  // namespace colinea::COLINEA_TARGET
