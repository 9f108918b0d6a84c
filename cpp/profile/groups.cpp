#include "profile/groups.hpp"

#include <algorithm>

namespace colinea {
namespace {

constexpr size_t kHydrophilicRun = 4;
constexpr size_t kNearGap = 4;  // columns

struct ColumnFacts {
  int32_t gaps = 0;  // rows with a gap here between their first residue and their last
  int32_t residues = 0;
  float residue_factors = 0;
  bool is_hydrophilic = false;
};

std::vector<ColumnFacts> column_facts(const Group& group, const float* residue_factors,
                                      const bool* is_hydrophilic) {
  std::vector<ColumnFacts> facts(group.width + 1);
  for (const auto& [number, sequence, columns, weight] : group.members) {
    if (sequence.length == 0) continue;
    ++facts[columns[0]].gaps, --facts[columns[sequence.length - 1] + 1].gaps;
    for (size_t i = 0, run = 0; i < sequence.length; ++i) {
      ColumnFacts& column = facts[columns[i]];
      ++column.residues;
      column.residue_factors += residue_factors[sequence.codes[i]];
      run = (run + 1) * is_hydrophilic[sequence.codes[i]];
      if (run < kHydrophilicRun) continue;
      for (size_t back = 0; back < kHydrophilicRun; ++back) {
        facts[columns[i - back]].is_hydrophilic = true;
      }
    }
  }
  int32_t spanning = 0;  // so far `gaps` holds the changes in this count
  for (ColumnFacts& column : facts) column.gaps = (spanning += column.gaps) - column.residues;
  return facts;
}

}  // namespace

void column_sums(const Group& group, const float* table, size_t letters, size_t depth,
                 float* sums) {
  std::vector<float> shares(group.width * letters, 0);
  for (const auto& [number, sequence, columns, weight] : group.members) {
    for (size_t i = 0; i < sequence.length; ++i) {
      shares[columns[i] * letters + sequence.codes[i]] += weight;
    }
  }
  std::fill_n(sums, group.width * depth, 0.0f);
  std::vector<size_t> present(letters + 1);
  for (size_t column = 0; column < group.width; ++column, sums += depth) {
    const float* share = &shares[column * letters];
    size_t count = 0;
    for (size_t letter = 0; letter < letters; ++letter) {
      present[count] = letter;
      count += share[letter] != 0;
    }
    for (size_t k = 0; k < count; ++k) {
      const float weight = share[present[k]], *row = table + present[k] * depth;
      for (size_t d = 0; d < depth; ++d) sums[d] += weight * row[d];
    }
  }
}

void gap_factors(const Group& group, const float* residue_factors, const bool* is_hydrophilic,
                 float* open, float* extend) {
  const std::vector<ColumnFacts> facts = column_facts(group, residue_factors, is_hydrophilic);
  const float rows = float(group.members.size());
  for (size_t k = 0; k < group.width; ++k) {
    const ColumnFacts& column = facts[k];
    extend[k + 1] = column.gaps ? 0.5f : 1;
    if (column.gaps) {
      open[k + 1] = 1 - column.gaps / rows;
      continue;
    }
    open[k + 1] =
        column.is_hydrophilic ? 0.5f : column.residue_factors / std::max(column.residues, 1);
    for (size_t distance = 1; distance <= kNearGap; ++distance) {
      if ((k >= distance && facts[k - distance].gaps) ||
          (k + distance < group.width && facts[k + distance].gaps)) {
        open[k + 1] *= 2 + 2.0f * (kNearGap - distance) / kNearGap;
        break;
      }
    }
  }
  open[0] = extend[0] = open[group.width] = extend[group.width] = 0;
}

Cells summed_posteriors(const Runtime& runtime, const Posteriors& posteriors, const Group& first,
                        const Group& second) {
  std::vector<const Member*> in_second(posteriors.sequence_count(), nullptr);
  for (const Member& member : second.members) in_second[member.number] = &member;
  Cells cells;
  parallel_for(runtime, 1, 0, [&](size_t, Worker& worker) {
    // Rows are whole blocks. Most stay empty, so a block is cleared only when first used.
    constexpr size_t kBlock = 16;
    const size_t blocks = (second.width + kBlock - 1) / kBlock, stride = blocks * kBlock;
    float* sums = worker.scratch<float>(first.width * stride);
    Buffer<bool> flags(first.width * blocks, false);
    const auto add = [sums, stride, is_used = flags.data()](size_t row, size_t column,
                                                            float value) {
      const size_t at = row * stride + column;
      if (!is_used[at / kBlock]) {
        is_used[at / kBlock] = true;
        std::fill_n(sums + at / kBlock * kBlock, kBlock, 0.0f);
      }
      sums[at] += value;
    };
    for (const Member& x : first.members) {
      for (const size_t k : posteriors.pairs_of[x.number]) {
        const Pair pair = posteriors.pairs[k];
        const Member* y = in_second[pair.x == x.number ? pair.y : pair.x];
        if (!y) continue;
        const float weight = x.weight * y->weight;
        const int32_t *rows = x.columns, *columns = y->columns;
        const Cells& matrix = posteriors.matrices[k];
        if (pair.x == x.number) {
          for (const Cell& c : matrix) add(rows[c.row], columns[c.column], weight * c.value);
        } else {
          for (const Cell& c : matrix) add(rows[c.column], columns[c.row], weight * c.value);
        }
        worker.tick(4 * matrix.size());
      }
    }
    for (size_t row = 0; row < first.width; ++row) {
      Cell* cell = cells.room_for(stride);
      for (size_t block = 0; block < blocks; ++block) {
        if (!flags[row * blocks + block]) continue;
        for (size_t column = block * kBlock; column < (block + 1) * kBlock; ++column) {
          *cell = {uint32_t(row), uint32_t(column), sums[row * stride + column]};
          cell += cell->value > 0;
        }
      }
      cells.set_end(cell);
    }
  });
  return cells;
}

std::vector<double> aligned_posteriors(const Runtime& runtime, const Posteriors& posteriors,
                                       const int32_t* columns, float odds_factor) {
  std::vector<double> sums(posteriors.starts.back());
  parallel_for(runtime, 1, 0, [&](size_t, Worker& worker) {
    for (size_t k = 0; k < posteriors.pairs.size(); ++k) {
      const size_t x = posteriors.starts[posteriors.pairs[k].x];
      const size_t y = posteriors.starts[posteriors.pairs[k].y];
      for (const auto [i, j, posterior] : posteriors.matrices[k]) {
        if (columns[x + i] != columns[y + j]) continue;
        const float value = odds_factor * posterior / (odds_factor * posterior + (1 - posterior));
        sums[x + i] += value, sums[y + j] += value;
      }
      worker.tick(posteriors.matrices[k].size());
    }
  });
  return sums;
}

}  // namespace colinea
