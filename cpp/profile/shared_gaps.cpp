#include "profile/shared_gaps.hpp"

#include <algorithm>
#include <tuple>

namespace colinea {
namespace {

struct Gap {
  int32_t leftmost, length, start;  // columns; the gap could start from `leftmost` on
  int32_t* after;                   // the column of the residue that follows it
  int32_t room;                     // how far it can slide to the right
};

// For each column, the letter that a majority of its residues has, if any (Boyer and Moore).
std::vector<uint8_t> majority_letters(const std::vector<Sequence>& rows, const int32_t* columns,
                                      size_t width) {
  std::vector<uint8_t> letters(width);
  std::vector<int32_t> leads(width);
  for (const auto [codes, length] : rows) {
    for (size_t k = 0; k < length; ++k) {
      const int32_t column = *columns++;
      if (leads[column] == 0) letters[column] = codes[k];
      leads[column] += letters[column] == codes[k] ? 1 : -1;
    }
  }
  return letters;
}

}  // namespace

void gather_shared_gaps(const std::vector<Sequence>& rows, int32_t* columns, size_t width,
                        Worker& worker) {
  const std::vector<uint8_t> letters = majority_letters(rows, columns, width);
  std::vector<Gap> gaps;
  for (const Sequence& row : rows) {
    const uint8_t* codes = row.codes;
    const size_t length = row.length;
    for (size_t k = 1; k < length; ++k) {
      const int32_t start = columns[k - 1] + 1, size = columns[k] - start;
      if (size == 0) continue;
      // A residue may cross if it matches on both sides, and is not the last of its block.
      const auto crosses = [&](size_t residue, size_t neighbour, int32_t distance) {
        return neighbour < length && std::abs(columns[neighbour] - columns[residue]) == 1 &&
               letters[columns[residue]] == codes[residue] &&
               letters[columns[residue] + distance] == codes[residue];
      };
      int32_t left = 0, right = 0;
      while (crosses(k - 1 - left, k - 2 - left, size)) ++left;
      while (crosses(k + right, k + 1 + right, -size)) ++right;
      if (left + right > 0) gaps.push_back({start - left, size, start, columns + k, right});
    }
    columns += length;
    worker.tick(length);
  }

  const auto key = [](const Gap& gap) { return std::tie(gap.leftmost, gap.length, gap.start); };
  std::stable_sort(gaps.begin(), gaps.end(), [&](auto& a, auto& b) { return key(a) < key(b); });
  for (auto first = gaps.begin(), last = first; first != gaps.end(); first = last) {
    int32_t commonest = first->start;
    ptrdiff_t most = 0;
    for (auto run = first;
         last != gaps.end() && last->leftmost == first->leftmost && last->length == first->length;
         ++last) {
      if (last->start != run->start) run = last;
      if (last - run + 1 > most) most = last - run + 1, commonest = run->start;
    }
    for (auto gap = first; gap != last; ++gap) {
      // A neighbouring gap of its row may have taken some of the room since.
      int32_t* next = gap->after;
      int32_t shift = commonest - gap->start;
      if (shift > gap->room || next[0] - next[-1] != gap->length + 1) continue;
      for (; shift > 0 && next[1] == next[0] + 1; --shift) *next++ -= gap->length;
      for (; shift < 0 && next[-2] == next[-1] - 1; ++shift) *--next += gap->length;
    }
  }
}

}  // namespace colinea
