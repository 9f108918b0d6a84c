#include "profile/banded.hpp"

#include <algorithm>

namespace colinea {
namespace {

// Longer alignments are cut at sure points, so that single precision keeps small differences.
constexpr size_t kPieceLength = 2048;

// The rectangles between successive points, widened, and counted from the first point.
Buffer<Span> band_through(const Point* first, const Point* last, const BandParameters& parameters) {
  const auto [margin, widest] = parameters;
  const uint32_t rows = last->x - first->x;
  Buffer<Span> band(rows + 1);
  const Point *behind = first, *ahead = first + 1;
  for (uint32_t row = 0; row <= rows; ++row) {
    const uint32_t x = first->x + row;
    while (behind + 1 < last && behind[1].x + margin < x) ++behind;
    while (ahead < last && ahead->x <= x + margin) ++ahead;
    band[row] = {behind->y - first->y, ahead->y - first->y};
  }
  for (const Point* from = first; from != last; ++from) {
    const int64_t height = from[1].x - from->x, width = from[1].y - from->y;
    if (std::min(height, width) <= widest) continue;
    // The path may start or end on any diagonal that the difference in length allows.
    const int64_t left = widest / 2 + std::max<int64_t>(height - width, 0);
    const int64_t right = widest / 2 + std::max<int64_t>(width - height, 0);
    for (int64_t row = 0; row <= height; ++row) {
      Span& span = band[from->x - first->x + row];
      const int64_t start = from->y - first->y;
      if (row > left) span.first = std::max<int64_t>(span.first, start + row - left);
      if (row + right < width) span.last = std::min<int64_t>(span.last, start + row + right);
    }
  }
  // Neither end may fall, so the narrowing extends to the rows of the margins.
  for (uint32_t row = 1; row <= rows; ++row) {
    band[row].first = std::max(band[row].first, band[row - 1].first);
    band[rows - row].last = std::min(band[rows - row].last, band[rows - row + 1].last);
  }
  return band;
}

// Whether the points around this one lie close together on its diagonal.
bool is_sure(const Point* point, const Point* first, const Point* last) {
  constexpr ptrdiff_t kReach = 3;
  if (point - first <= kReach || last - point <= kReach) return false;
  const uint32_t span = point[kReach].x - point[-kReach].x;
  return span <= 8 * kReach && span == point[kReach].y - point[-kReach].y;
}

Profile slice(const Profile& whole, size_t depth, size_t first, size_t last) {
  return {whole.features + first * depth, whole.occupancy + first, whole.open + first,
          whole.extend + first, last - first};
}

}  // namespace

Path align_along(Target target, const ProfileProblem& problem, const std::vector<Point>& points,
                 const BandParameters& parameters, Worker& worker) {
  const Point* const corner = &points.back();
  const Cell *bonus = problem.bonus, *bonus_end = bonus + problem.bonus_count;
  Path path;
  path.room_for(problem.x.length + problem.y.length);
  for (const Point *first = points.data(), *last; first != corner; first = last) {
    for (last = first + 1; last != corner; ++last) {
      if (last->x - first->x > kPieceLength && is_sure(last, first, corner)) break;
    }
    Cells own_bonus;
    for (; bonus != bonus_end && bonus->row < last->x; ++bonus) {
      if (bonus->column < first->y || bonus->column >= last->y) continue;
      own_bonus.push_back({bonus->row - first->x, bonus->column - first->y, bonus->value});
    }
    const Buffer<Span> band = band_through(first, last, parameters);
    ProfileProblem piece = problem;
    piece.x = slice(problem.x, problem.depth, first->x, last->x);
    piece.y = slice(problem.y, problem.depth, first->y, last->y);
    piece.band = band.data();
    piece.bonus = own_bonus.data(), piece.bonus_count = own_bonus.size();
    path.append(align_profiles[target](piece, worker).path);
  }
  return path;
}

}  // namespace colinea
