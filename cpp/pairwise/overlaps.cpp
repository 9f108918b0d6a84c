#include "pairwise/overlaps.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "pairwise/kmers.hpp"

namespace colinea {
namespace {

struct Reach {
  int64_t x, y, errors;  // residues of each that were passed, and the edits among them
};

// Extends from a shared k-mer to the nearer end of two sequences, by the furthest-reaching paths of
// Ukkonen (1985). It gives up where edits come at over twice their share, as in X-drop.
class Extender {
 public:
  Extender(size_t letters, double most_errors) : letters_(letters), most_errors_(most_errors) {}

  std::optional<Reach> extend(const uint8_t* x, int64_t x_length, const uint8_t* y,
                              int64_t y_length, ptrdiff_t step) {
    constexpr double kSpareErrors = 5;
    constexpr int64_t kUnreached = -2;
    const auto agree = [&](int64_t i, int64_t j) {
      return x[i * step] == y[j * step] || x[i * step] >= letters_ || y[j * step] >= letters_;
    };
    // The furthest row on each diagonal j - i, with two unreached ones on either side.
    furthest_.assign({kUnreached, -1, kUnreached});
    double spare = kSpareErrors;
    for (int64_t errors = 0, covered = 0; spare >= 0; ++errors) {
      const int64_t before_round = covered;
      next_.assign(2 * errors + 5, kUnreached);
      for (int64_t rank = 0; rank <= 2 * errors; ++rank) {
        const int64_t diagonal = rank % 2 ? -(rank + 1) / 2 : rank / 2;  // fewest indels first
        const int64_t* before = &furthest_[diagonal + errors + 1];
        int64_t i = std::max({before[-1], before[0] + 1, before[1] + 1});
        for (; i < x_length && i + diagonal < y_length && agree(i, i + diagonal);) ++i;
        if (i >= x_length || i + diagonal >= y_length) return Reach{i, i + diagonal, errors};
        next_[diagonal + errors + 2] = i;
        covered = std::max(covered, i);
      }
      std::swap(furthest_, next_);
      spare = std::min(spare + 2 * most_errors_ * (covered - before_round), kSpareErrors) - 1;
    }
    return std::nullopt;
  }

 private:
  const size_t letters_;
  const double most_errors_;
  std::vector<int64_t> furthest_, next_;
};

struct Seed {
  uint64_t kmer;
  uint32_t sequence, position;
  int32_t next;    // in its bucket, or -1
  int32_t credit;  // what it may still spend on hits
};

class SeedIndex {
 public:
  // A hit that is extended costs this much credit, and one that its place rules out costs 1.
  static constexpr int32_t kCostOfTry = 16;

  SeedIndex(const std::vector<Sequence>& sequences, size_t letters, const OverlapParameters& with) {
    const size_t size = with.kmer_size;
    for (size_t k = 0; k < sequences.size(); ++k) {
      const auto [codes, length] = sequences[k];
      for (size_t n = 0; n < 2 * with.seeds && (n / 2 + 1) * size <= length; ++n) {
        const size_t position = n % 2 ? length - (n / 2 + 1) * size : n / 2 * size;
        for_each_kmer({codes + position, size}, letters, size, [&](size_t, uint64_t kmer) {
          seeds_.push_back(
              {kmer, uint32_t(k), uint32_t(position), -1, int32_t(with.tries) * kCostOfTry});
        });
      }
    }
    while (size_t{1} << bits_ < 4 * seeds_.size()) ++bits_;
    buckets_.assign(size_t{1} << bits_, -1);
    for (size_t k = 0; k < seeds_.size(); ++k) {
      seeds_[k].next = std::exchange(bucket(seeds_[k].kmer), int32_t(k));
    }
  }

  // Calls visit(seed) for each seed of this k-mer, and drops those that it leaves without credit.
  template <class Visit>
  void for_each_seed(uint64_t kmer, Visit visit) {
    for (int32_t* link = &bucket(kmer); *link >= 0;) {
      Seed& seed = seeds_[*link];
      if (seed.kmer == kmer) visit(seed);
      if (seed.credit > 0) {
        link = &seed.next;
      } else {
        *link = seed.next;
      }
    }
  }

 private:
  int32_t& bucket(uint64_t kmer) { return buckets_[hash_of(kmer) >> (64 - bits_)]; }

  std::vector<Seed> seeds_;
  std::vector<int32_t> buckets_;
  size_t bits_ = 12;
};

// Whether half of a few evenly spaced k-mers of x occur in y.
bool shares_most_kmers(Sequence x, Sequence y, size_t size) {
  constexpr size_t kSamples = 8;
  size_t found = 0;
  for (size_t k = 0; k < kSamples; ++k) {
    found += memmem(y.codes, y.length, x.codes + (x.length - size) * (2 * k + 1) / (2 * kSamples),
                    size) != nullptr;
  }
  return 2 * found >= kSamples;
}

}  // namespace

std::vector<Overlap> find_overlaps(const Runtime& runtime, const std::vector<Sequence>& sequences,
                                   size_t letters, const OverlapParameters& parameters) {
  return run_alone(runtime, [&](Worker& worker) {
    SeedIndex index(sequences, letters, parameters);
    Extender extender(letters, parameters.most_errors);
    std::vector<Overlap> found;
    std::vector<int64_t> last_host(sequences.size(), -1), last_sampled = last_host;
    std::vector<bool> may_be_isoform(sequences.size());
    for (int64_t host = 0; host < int64_t(sequences.size()); ++host) {
      const Sequence y = sequences[host];
      const double least_skipped = y.length > parameters.longest_gene
                                       ? parameters.least_overhang * y.length
                                       : parameters.least_skipped;
      for_each_kmer(y, letters, parameters.kmer_size, [&](int64_t j, uint64_t kmer) {
        index.for_each_seed(kmer, [&](Seed& seed) {
          const int64_t piece = seed.sequence;
          const Sequence x = sequences[piece];
          --seed.credit;
          if (piece == host || last_host[piece] == host) return;
          if (!may_be_isoform[piece] && last_sampled[piece] != host &&
              y.length >= x.length + least_skipped) {
            last_sampled[piece] = host;
            seed.credit -= SeedIndex::kCostOfTry / 2;
            may_be_isoform[piece] = shares_most_kmers(x, y, parameters.kmer_size);
            if (may_be_isoform[piece]) found.push_back({piece, host, 0, int64_t(y.length), -1});
          }
          // The host must reach well beyond the piece, and share enough of it.
          const int64_t i = seed.position, x_length = x.length, y_length = y.length;
          const int64_t shared = std::min(i, j) + std::min(x_length - i, y_length - j);
          if (y_length - shared < parameters.least_overhang * y_length ||
              (shared < x_length && shared < int64_t(parameters.shortest_overlap))) {
            return;
          }
          seed.credit -= SeedIndex::kCostOfTry;
          const auto right =
              extender.extend(x.codes + i, x_length - i, y.codes + j, y_length - j, 1);
          if (!right) return;
          const auto left = extender.extend(x.codes + i - 1, i, y.codes + j - 1, j, -1);
          if (!left || left->errors + right->errors > parameters.most_errors * shared) return;
          worker.tick(shared);
          last_host[piece] = host;
          found.push_back({piece, host, j - left->y - (i - left->x),
                           j + right->y + (x_length - i - right->x), left->errors + right->errors});
        });
      });
      worker.tick(10 * y.length);
    }
    return found;
  });
}

}  // namespace colinea
