#include "distance/distances.hpp"

#include <algorithm>
#include <cmath>

#include "distance/kernels/sketch.hpp"
#include "pairwise/kernels/lcs.hpp"
#include "pairwise/kmers.hpp"

namespace colinea {
namespace {

constexpr size_t kSketchLog2 = 14, kSketchBits = size_t{1} << kSketchLog2;
constexpr size_t kSketchBlocks = kSketchBits / 64;
constexpr double kKmersSampled = kSketchBits / 4;  // of a sequence of the mean length

}  // namespace

Distances::Distances(const Runtime& runtime, std::vector<Sequence> sequences, size_t letters,
                     bool by_kmers, const DistanceParameters& parameters)
    : sequences_(std::move(sequences)), letters_(letters), parameters_(parameters) {
  for (const Sequence& sequence : sequences_) mean_length_ += double(sequence.length) / size();
  for (const Sequence& sequence : sequences_)
    cube_roots_.push_back(float(std::cbrt(sequence.length)));
  if (by_kmers) sketch(runtime);
}

double Distances::work_per_pair() const {
  return kmer_size_ ? kSketchBlocks : 0.01 * mean_length_ * mean_length_;
}

void Distances::sketch(const Runtime& runtime) {
  kmer_size_ =
      kmer_size(parameters_.kmer_agreement, std::max(mean_length_, 1.0), parameters_.kmer_rarity);
  const auto sampled_below = uint64_t(std::min(kKmersSampled / mean_length_, 1.0) * (1 << 16));
  sketches_ = Buffer<uint64_t>(size() * kSketchBlocks, 0);
  bits_set_.resize(size());
  parallel_for(runtime, size(), 2 * mean_length_ * size(), [&](size_t k, Worker&) {
    uint64_t* bits = &sketches_[k * kSketchBlocks];
    for_each_kmer(sequences_[k], letters_, kmer_size_, [&](size_t, uint64_t kmer) {
      uint64_t hash = hash_of(kmer);
      hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9;  // so that two fields are independent
      const size_t bit = hash >> (64 - kSketchLog2);
      bits[bit / 64] |= uint64_t((hash >> 32 & 0xFFFF) < sampled_below) << bit % 64;
    });
    bits_set_[k] = shared_bits[runtime.target](bits, bits, kSketchBlocks);
  });
}

// If a share p of the letters agree, p^size of the shorter's k-mers are in both.
double Distances::matches_by_kmers(Target target, size_t x, size_t y) const {
  const auto [fewer, more] = std::minmax(bits_set_[x], bits_set_[y]);
  const double shared = double(shared_bits[target](&sketches_[x * kSketchBlocks],
                                                   &sketches_[y * kSketchBlocks], kSketchBlocks));
  const double by_chance = double(fewer) * more / kSketchBits;
  const double noise = 2 * std::sqrt(by_chance);
  const double share =
      std::max(shared - by_chance - noise, 0.5) / std::max(fewer - by_chance - noise, 1.0);
  // Runs of N have no k-mers, and count as missing.
  const double length = std::min(sequences_[x].length, sequences_[y].length);
  const double longer = std::max(sequences_[x].length, sequences_[y].length);
  return std::pow(share, 1.0 / kmer_size_) *
         std::min(length, longer * (fewer + 1.0) / (more + 1.0));
}

// The Bernoulli matching model's limit (Seppalainen 1997), less the edge effect of short sequences.
float Distances::lcs_by_chance(size_t x, size_t y) const {
  const float chance = parameters_.lcs_agreement;
  const auto [fewer, more] = std::minmax(sequences_[x].length, sequences_[y].length);
  const float shorter = float(int64_t(fewer)),
              longer = std::min(float(int64_t(more)), shorter / chance);
  const float limit =
      (2 * std::sqrt(chance * shorter * longer) - chance * (shorter + longer)) / (1 - chance);
  return limit - parameters_.lcs_edge * std::min(cube_roots_[x], cube_roots_[y]);
}

template <class Visit>
void Distances::compare(Target target, const int64_t* xs, size_t x_count, const int64_t* ys,
                        size_t y_count, Worker& worker, Visit visit) const {
  const auto gather = [&](const int64_t* indices, size_t count) {
    std::vector<Sequence> chosen(count);
    for (size_t k = 0; k < count; ++k) chosen[k] = sequences_[indices[k]];
    return chosen;
  };
  const std::vector<Sequence> rows = gather(xs, x_count), columns = gather(ys, y_count);
  Buffer<int64_t> lcs(kmer_size_ ? 0 : x_count * y_count);
  if (!kmer_size_) {
    lcs_block[target](kMostCodes, rows.data(), x_count, columns.data(), y_count, lcs.data(),
                      worker);
  }
  for (size_t x = 0, at = 0; x < x_count; ++x) {
    for (size_t y = 0; y < y_count; ++y, ++at) {
      if (kmer_size_) {
        const float chance =
            parameters_.sketch_agreement * std::min(rows[x].length, columns[y].length);
        visit(rows[x], columns[y], float(matches_by_kmers(target, xs[x], ys[y])), chance);
      } else {
        visit(rows[x], columns[y], float(lcs[at]), lcs_by_chance(xs[x], ys[y]));
      }
    }
    worker.tick(y_count * kSketchBlocks);
  }
}

void Distances::between(Target target, const int64_t* xs, size_t x_count, const int64_t* ys,
                        size_t y_count, float* distances, Worker& worker) const {
  compare(target, xs, x_count, ys, y_count, worker,
          [&](Sequence x, Sequence y, float matches, float chance) {
            const float rest = std::max(float(int64_t(x.length + y.length)) - 2 * matches, 0.0f);
            *distances++ =
                std::sqrt(rest) / std::max(matches - parameters_.chance_discount * chance, 0.5f);
          });
}

double Distances::divergence(Target target, int64_t x, int64_t y, Worker& worker) const {
  double result = 0;
  compare(target, &x, 1, &y, 1, worker, [&](Sequence a, Sequence b, float matches, float chance) {
    const double mean_length = (a.length + b.length) / 2.0;
    result = (mean_length - matches) / std::max(mean_length - chance, 0.5);
  });
  return result;
}

}  // namespace colinea
