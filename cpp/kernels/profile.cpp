// Row by row, with cell (i, j) at junctions i and j. A gap down a column is elementwise. For a gap
// along row i, let paid(j) = x.extend[i] * (the occupancy of y's first j columns); then
//
//   along(j) = max over k < j of (here(k) + paid(k) - opening cost at k) - paid(j)
//
// which is a prefix maximum. `here` is the better of a match and a gap down the column.
#include "kernels/profile.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

using V = Vector<float>;
constexpr size_t kWidth = kLanes<float>;
constexpr float kImpossible = -1e30f;

// One bit per lane for each choice made in a vector of cells.
struct Choices {
  using Bits = std::conditional_t<(kWidth > 8), uint16_t, uint8_t>;
  Bits down_beats_match, along_beats_both;
  Bits down_opens, along_opens;  // whether the best gap that leaves this cell starts in it
};

class ProfileAligner {
 public:
  ProfileAligner(const Profile& x, const Profile& y, size_t depth, Worker& worker)
      : x_(x),
        y_(y),
        depth_(depth),
        vectors_(y.length / kWidth + 1),
        features_(depth * vectors_, V{}),
        columns_(vectors_, Columns{}),
        scores_(vectors_),
        choices_(worker.scratch<Choices>((x.length + 1) * vectors_)),
        worker_(worker) {
    float occupancy = 0;
    for (size_t j = 0; j <= y.length; ++j) {
      Columns& columns = columns_[j / kWidth];
      const size_t lane = j % kWidth;
      if (j > 0) {
        occupancy += y.occupancy[j - 1];
        const float* features = y.features + (j - 1) * depth;
        for (size_t d = 0; d < depth; ++d) features_[d * vectors_ + j / kWidth][lane] = features[d];
      }
      columns.open[lane] = y.open[j];
      columns.extend[lane] = y.extend[j];
      columns.is_inner[lane] = j > 0 && j < y.length;
      columns.occupancy_before[lane] = occupancy;
    }
    for (Columns& columns : columns_) columns.best = columns.down = broadcast(kImpossible);
  }

  float fill(const Cell* bonus, const Cell* bonus_end) {
    for (V& score : scores_) score = V{};
    fill_row(0);
    for (size_t i = 1; i <= x_.length; ++i) {
      score_row(x_.features + (i - 1) * depth_);
      for (; bonus != bonus_end && bonus->row == i - 1; ++bonus) {
        reinterpret_cast<float*>(scores_.data())[bonus->column + 1] += bonus->value;
      }
      fill_row(i);
      worker_.tick(y_.length);
    }
    return columns_[y_.length / kWidth].best[y_.length % kWidth];
  }

  Path trace() const {
    size_t i = x_.length, j = y_.length;
    const auto chose = [&](Choices::Bits Choices::* choice) {
      return choices_[i * vectors_ + j / kWidth].*choice >> j % kWidth & 1;
    };
    Path reversed;
    while (i > 0 || j > 0) {
      if (chose(&Choices::along_beats_both)) {
        do reversed.push_back(kOnlyY), --j;
        while (!chose(&Choices::along_opens));
      }
      if (chose(&Choices::down_beats_match)) {
        do reversed.push_back(kOnlyX), --i;
        while (!chose(&Choices::down_opens));
      } else if (i > 0) {
        reversed.push_back(kBoth), --i, --j;
      }
    }
    Path path(reversed.size());
    for (size_t k = 0; k < path.size(); ++k) path[k] = reversed[path.size() - 1 - k];
    return path;
  }

 private:
  struct Columns {
    V open, extend, is_inner, occupancy_before;
    V best;  // of the last row filled
    V down;  // already advanced to the next row
  };

  // Adds up to four features in each pass over the row.
  void score_row(const float* features) {
    constexpr size_t kGroup = 4;
    const size_t vectors = vectors_;
    V* scores = scores_.data();
    for (size_t at = 0; at < vectors; ++at) scores[at] = V{};
    for (size_t d = 0; d < depth_;) {
      const V* rows[kGroup];
      float weights[kGroup];
      size_t found = 0;
      for (; d < depth_ && found < kGroup; ++d) {
        rows[found] = &features_[d * vectors];
        weights[found] = features[d];
        found += features[d] != 0;
      }
      if (found == 1) {
        for (size_t at = 0; at < vectors; ++at) scores[at] += rows[0][at] * weights[0];
      } else if (found > 1) {
        for (; found < kGroup; ++found) rows[found] = rows[0], weights[found] = 0;
        for (size_t at = 0; at < vectors; ++at) {
          scores[at] += (rows[0][at] * weights[0] + rows[1][at] * weights[1]) +
                        (rows[2][at] * weights[2] + rows[3][at] * weights[3]);
        }
      }
    }
  }

  void fill_row(size_t i) {
    const V impossible = broadcast(kImpossible);
    const V open = broadcast(x_.open[i]), extend = broadcast(x_.extend[i]);
    const V is_inner = broadcast(float(i > 0 && i < x_.length));
    const V next_occupancy = broadcast(i < x_.length ? x_.occupancy[i] : 0.0f);
    const V* scores = scores_.data();
    Choices* choices = choices_ + i * vectors_;
    V above_left = i == 0 ? V{} : impossible, reach = impossible;
    for (Columns& columns : columns_) {
      const V match = shift_up<float>(columns.best, above_left) + *scores++;
      above_left = columns.best;
      const V down = columns.down, here = max(down, match);

      const V paid = extend * columns.occupancy_before;
      const V opened_along = here + paid - (open + is_inner * columns.open);
      const V through = max(prefix_max<float>(opened_along, impossible), reach);
      const V earlier = shift_up<float>(through, reach);
      reach = broadcast_last<float>(through);
      const V along = earlier - paid, best = max(along, here);

      const V opened_down = best - (columns.open + columns.is_inner * open);
      columns.best = best;
      columns.down = max(opened_down, down) - columns.extend * next_occupancy;
      using Bits = Choices::Bits;
      *choices++ = {Bits(greater_bits<float>(down, match)), Bits(greater_bits<float>(along, here)),
                    Bits(greater_bits<float>(opened_down, down)),
                    Bits(greater_bits<float>(opened_along, earlier))};
    }
  }

  const Profile &x_, &y_;
  const size_t depth_, vectors_;
  Buffer<V> features_;  // of y, transposed; column j - 1 is at junction j
  Buffer<Columns> columns_;
  Buffer<V> scores_;
  Choices* choices_;
  Worker& worker_;
};

}  // namespace

ProfileAlignment align_profiles(const Profile& x, const Profile& y, size_t depth, const Cell* bonus,
                                size_t bonus_count, Worker& worker) {
  ProfileAligner aligner(x, y, depth, worker);
  const float score = aligner.fill(bonus, bonus + bonus_count);
  return {score, aligner.trace()};
}

}  // namespace colinea::COLINEA_TARGET
