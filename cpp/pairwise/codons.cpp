#include "pairwise/codons.hpp"

#include <algorithm>

namespace colinea {
namespace {

struct Move {
  int32_t places, paired, loose;
  int32_t bases() const { return paired + (loose ? 3 : 0); }
};

constexpr Move kMoves[] = {{7, 3, 0}, {3, 2, 0}, {5, 2, 0}, {6, 2, 0},  {1, 1, 0}, {2, 1, 0},
                           {4, 1, 0}, {3, 2, 1}, {1, 1, 1}, {6, 2, -1}, {4, 1, -1}};

// A cell's trace: a move's number or one of these, and whether each of its gaps is extended.
enum : uint8_t { kTwoParts = std::size(kMoves), kSkipBases, kSkipCodon, kStart };
constexpr uint8_t kChoice = 15, kMoreBases = 16, kMoreCodons = 32;
constexpr int32_t kNever = -(1 << 29);
constexpr int64_t kLongestMove = 5;

int32_t mismatches(const uint8_t* bases, uint8_t codon, int32_t places) {
  const int wanted[] = {codon / 25, codon / 5 % 5, codon % 5};
  int32_t count = 0;
  for (int k = 0; k < 3; ++k) {
    if (places >> k & 1) count += *bases++ != wanted[k];
  }
  return count;
}

int64_t first_paired(const Move& move, int64_t end) {
  return end - move.paired - (move.loose > 0 ? 3 : 0);
}

// Three rows of scores, which hold kNever outside their bands.
class Rows {
 public:
  explicit Rows(size_t length) : stride_(length + 1 + kLongestMove), cells_(3 * stride_, kNever) {}
  int32_t* operator[](size_t row) { return &cells_[row % 3 * stride_ + kLongestMove]; }

 private:
  size_t stride_;
  std::vector<int32_t> cells_;
};

std::vector<CodonStep> trace_back(const std::vector<std::vector<uint8_t>>& traces,
                                  const int64_t* band, int64_t i, size_t j) {
  std::vector<CodonStep> steps;
  const auto trace = [&] { return traces[j][i - band[2 * j]]; };
  for (uint8_t choice; (choice = trace() & kChoice) != kStart;) {
    if (choice == kSkipBases) {
      while (trace() & kMoreBases) i -= 3;
      i -= 3;
    } else if (choice == kSkipCodon) {
      while (trace() & kMoreCodons) --j;
      --j;
    } else if (choice == kTwoParts) {
      for (const int32_t places : {6, 3})
        steps.push_back({int32_t(--j), int32_t(i -= 2), places, 0});
    } else {
      const Move& move = kMoves[choice];
      steps.push_back({int32_t(--j), int32_t(first_paired(move, i)), move.places, move.loose});
      i -= move.bases();
    }
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

}  // namespace

CodonPath align_to_codons(Sequence bases, Sequence codons, const int64_t* band,
                          const CodonScoring& scoring, Worker& worker) {
  const uint8_t* x = bases.codes;
  std::vector<uint8_t> ending(bases.length + 1);
  for (size_t i = 3; i <= bases.length; ++i) ending[i] = 25 * x[i - 3] + 5 * x[i - 2] + x[i - 1];
  Rows best(bases.length), skipping_codons(bases.length);
  std::vector<std::vector<uint8_t>> traces(codons.length + 1);
  int32_t top = 0;
  int64_t top_i = -1;
  size_t top_j = 0;

  for (size_t j = 0; j <= codons.length; ++j) {
    const int64_t low = band[2 * j], high = band[2 * j + 1];
    int32_t *row = best[j], *gaps = skipping_codons[j];
    const int32_t *above = best[j + 2], *gaps_above = skipping_codons[j + 2],
                  *two_above = best[j + 1];
    if (j >= 3) {
      for (int64_t i = band[2 * j - 6]; i <= band[2 * j - 5]; ++i) row[i] = gaps[i] = kNever;
    }
    const uint8_t codon = j ? codons.codes[j - 1] : 0, earlier = j > 1 ? codons.codes[j - 2] : 0;
    const int32_t* scores = scoring.scores + codon * kCodons;
    const int32_t best_part = scores[codon] - scoring.shift;
    const int32_t best_parts = best_part + scoring.scores[earlier * kCodons + earlier];
    int32_t skipping_bases[3] = {kNever, kNever, kNever};
    traces[j].resize(high - low + 1);
    for (int64_t i = low; i <= high; ++i) {
      int32_t score = scoring.local || (!i && !j) ? 0 : kNever, &along = skipping_bases[i % 3];
      uint8_t choice = kStart, extended = 0;
      const auto consider = [&](int32_t other, uint8_t its_choice) {
        choice = other > score ? its_choice : choice;
        score = std::max(score, other);
      };
      const auto gap = [&](int32_t open, int32_t more, uint8_t flag) {
        extended |= more - scoring.extend > open - scoring.open ? flag : 0;
        return std::max(more - scoring.extend, open - scoring.open);
      };
      consider(above[i - 3] + scores[ending[i]], 0);
      consider(along = gap(row[i - 3], along, kMoreBases), kSkipBases);
      consider(gaps[i] = gap(above[i], gaps_above[i], kMoreCodons), kSkipCodon);
      if (std::max({above[i - 1], above[i - 2], above[i - 4], above[i - 5]}) + best_part > score) {
        for (uint8_t k = 1; k < std::size(kMoves); ++k) {
          const Move& move = kMoves[k];
          if (move.bases() > i) continue;
          const int32_t wrong = mismatches(x + first_paired(move, i), codon, move.places);
          consider(above[i - move.bases()] + best_part - scoring.mismatch * wrong, k);
        }
      }
      if (i >= 4 && two_above[i - 4] + best_parts > score) {
        const int32_t wrong = mismatches(x + i - 4, earlier, 3) + mismatches(x + i - 2, codon, 6);
        consider(two_above[i - 4] + best_parts - scoring.mismatch * wrong, kTwoParts);
      }
      row[i] = score;
      traces[j][i - low] = choice | extended;
      if (score > top) top = score, top_i = i, top_j = j;
    }
    worker.tick(20 * (high - low + 1));
  }
  if (!scoring.local) top_i = bases.length, top_j = codons.length, top = best[top_j][top_i];
  if (top_i < 0 || top < kNever / 2) return {top, {}};
  return {top, trace_back(traces, band, top_i, top_j)};
}

}  // namespace colinea
