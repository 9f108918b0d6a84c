#include "pairwise/anchors.hpp"

#include <algorithm>
#include <cmath>

#include "pairwise/kernels/chain.hpp"
#include "pairwise/kmers.hpp"

namespace colinea {
namespace {

constexpr uint32_t kAbsent = UINT32_MAX, kRepeated = UINT32_MAX - 1;

struct Extension {
  size_t length;
  double bits;
};

// Scores are log odds that half of the letters are conserved, and not `chance` of them.
class Extender {
 public:
  Extender(Sequence x, Sequence y, size_t letters, const AnchorParameters& parameters)
      : x_(x), y_(y), letters_(letters), x_drop_(parameters.x_drop) {
    const double chance = parameters.agreement;
    const double conserved = (1 + chance) / 2;
    scores_[true] = std::log2(conserved / chance);
    scores_[false] = std::log2((1 - conserved) / (1 - chance));
  }

  // Over at most `most` cells, from (i, j) in steps of `step`.
  Extension extend(size_t i, size_t j, ptrdiff_t step, size_t most) const {
    Extension best{0, 0};
    double bits = 0;
    for (size_t k = 1; k <= most && bits > best.bits - x_drop_; ++k, i += step, j += step) {
      bits += score(i, j);
      if (bits > best.bits) best = {k, bits};
    }
    return best;
  }

  // How many of the `most` cells from (i, j) on it takes to gain these bits.
  size_t length_of(double bits, size_t i, size_t j, ptrdiff_t step, size_t most) const {
    size_t k = 0;
    for (; k < most && bits > 0; ++k, i += step, j += step) bits -= score(i, j);
    return k;
  }

 private:
  // An unknown letter counts as a mismatch, so that an anchor never crosses a run of them.
  double score(size_t i, size_t j) const {
    return scores_[x_.codes[i] == y_.codes[j] && x_.codes[i] < letters_];
  }

  Sequence x_, y_;
  size_t letters_;
  double x_drop_, scores_[2];
};

}  // namespace

std::vector<Anchor> find_anchors(Target target, const AnchorParameters& parameters, Sequence x,
                                 Sequence y, size_t letters, Worker& worker) {
  if (x.length == 0 || y.length == 0) return {};
  const size_t size = kmer_size(parameters.agreement, double(y.length), parameters.kmer_rarity);
  const double least_bits = std::log2(double(x.length) * y.length) + parameters.anchor_rarity;

  worker.tick(y.length);
  unsigned table_bits = 2;
  while (size_t{1} << table_bits < 4 * y.length) ++table_bits;
  Buffer<uint32_t> positions(size_t{1} << table_bits, kAbsent);
  for_each_kmer(y, letters, size, [&](size_t j, uint64_t kmer) {
    uint32_t& position = positions[hash_of(kmer) >> (64 - table_bits)];
    position = position == kAbsent ? uint32_t(j) : kRepeated;
  });

  worker.tick(x.length);
  const Extender extender(x, y, letters, parameters);
  std::vector<Anchor> found;
  Cells cells;
  size_t covered = 0;  // x is anchored up to here
  for_each_kmer(x, letters, size, [&](size_t i, uint64_t kmer) {
    if (i < covered) return;
    const size_t j = positions[hash_of(kmer) >> (64 - table_bits)];
    if (j >= kRepeated || !std::equal(x.codes + i, x.codes + i + size, y.codes + j)) return;
    const Extension left = extender.extend(i - 1, j - 1, -1, std::min(i - covered, j));
    const Extension right = extender.extend(i, j, 1, std::min(x.length - i, y.length - j));
    const double bits = left.bits + right.bits;
    if (bits < least_bits) return;
    found.push_back({uint32_t(i - left.length), uint32_t(j - left.length),
                     uint32_t(left.length + right.length)});
    cells.push_back({uint32_t(found.size() - 1), found.back().y, float(bits)});
    covered = i + right.length;
  });

  Cells chain;
  best_chain[target](cells.data(), cells.size(), y.length, &chain, worker);
  std::vector<Anchor> anchors;
  for (const Cell& cell : chain) {
    Anchor next = found[cell.row];
    // Two anchors that overlap in y are a repeat, and neither is sure of the overlap.
    if (!anchors.empty() && next.y < anchors.back().y + anchors.back().length) {
      Anchor& last = anchors.back();
      const uint32_t overlap = last.y + last.length - next.y;
      if (overlap >= next.length) continue;
      last.length -= std::min(overlap, last.length - 1);
      next = {next.x + overlap, next.y + overlap, next.length - overlap};
    }
    anchors.push_back(next);
  }
  std::vector<Anchor> trimmed;
  for (const auto [i, j, length] : anchors) {
    const size_t head = extender.length_of(parameters.loose_end, i, j, 1, length);
    const size_t tail =
        extender.length_of(parameters.loose_end, i + length - 1, j + length - 1, -1, length);
    if (head + tail >= length) continue;
    trimmed.push_back({uint32_t(i + head), uint32_t(j + head), uint32_t(length - head - tail)});
  }
  return trimmed;
}

}  // namespace colinea
