#include "profile/supported_merge.hpp"

#include <algorithm>

#include "pairwise/kernels/chain.hpp"

namespace colinea {
namespace {

// Columns that the best chain must run unbroken on each side of a point, for the path to pass it.
constexpr size_t kSureRun = 8;

// A new gap is charged only to the rows that have a residue on both sides of it. Those that it
// leaves with a lone residue between two gaps pay three times.
Buffer<float> opening_costs(Occupancy profile, float cost) {
  Buffer<float> open(profile.length + 1, 0);
  for (size_t k = 1; k < profile.length; ++k) {
    const float* shares = profile.shares;
    const float broken = std::min(shares[k - 1], shares[k]);
    const float further = std::min(shares[k - 1 - (k > 1)], shares[k + (k + 1 < profile.length)]);
    open[k] = cost * (broken + 2 * std::max(broken - further, 0.0f));
  }
  return open;
}

// The support of a full column on the best chain, as a mean weighted by that support.
float usual_support(const Cells& chain, Occupancy x, Occupancy y) {
  double squares = 0, sum = 0;
  for (const auto [i, j, value] : chain) {
    squares += value * (value / (x.shares[i] * y.shares[j]));
    sum += value;
  }
  return sum > 0 ? float(squares / sum) : 1;
}

std::vector<Point> points_on_chain(const Cells& chain, Occupancy x, Occupancy y, float usual) {
  std::vector<Point> points{{0, 0}};
  for (size_t k = kSureRun; k + kSureRun < chain.size(); k += 4) {
    const Cell &before = chain[k - kSureRun], &cell = chain[k], &after = chain[k + kSureRun];
    const bool is_unbroken =
        after.row - before.row == 2 * kSureRun && after.column - before.column == 2 * kSureRun;
    if (is_unbroken && 2 * cell.value > usual * x.shares[cell.row] * y.shares[cell.column]) {
      points.push_back({cell.row, cell.column});
    }
  }
  points.push_back({uint32_t(x.length), uint32_t(y.length)});
  return points;
}

}  // namespace

Path merge_by_support(Target target, const Cell* support, size_t count, Occupancy x, Occupancy y,
                      float gap, const BandParameters& band, Worker& worker) {
  Cells chain;
  best_chain[target](support, count, y.length, &chain, worker);
  const float usual = usual_support(chain, x, y);
  gap *= usual;
  const Buffer<float> x_open = opening_costs(x, gap), y_open = opening_costs(y, gap);
  const Buffer<float> no_extension(std::max(x.length, y.length) + 1, 0);
  ProfileProblem problem{{x.shares, x.shares, x_open.data(), no_extension.data(), x.length},
                         {y.shares, y.shares, y_open.data(), no_extension.data(), y.length},
                         0,  // no features: the support is all the score
                         Opening::kWeighted};
  problem.bonus = support, problem.bonus_count = count;
  return align_along(target, problem, points_on_chain(chain, x, y, usual), band, worker);
}

}  // namespace colinea
