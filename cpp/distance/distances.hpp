// Quick distances between sequences, for guide trees.
//
// With m letters in common, c expected by chance and d left over in both, the distance is
// sqrt(d) / (m - chance_discount * c). It grows as the sequences diverge, and also as less of the
// two can be compared, so fragments join the tree late.
#pragma once

#include <vector>

#include "support/parallel.hpp"
#include "support/types.hpp"

namespace colinea {

// engine/parameters.py explains each.
struct DistanceParameters {
  double kmer_agreement, kmer_rarity;
  float lcs_agreement, lcs_edge, sketch_agreement, chance_discount;
};

class Distances {
 public:
  static constexpr size_t kMostCodes = 32;

  // m is the longest common subsequence or, with `by_kmers`, an estimate from a fixed-size sample
  // of each sequence's k-mers. Codes from `letters` up are ambiguous.
  Distances(const Runtime& runtime, std::vector<Sequence> sequences, size_t letters, bool by_kmers,
            const DistanceParameters& parameters);

  size_t size() const { return sequences_.size(); }
  // As for parallel_for.
  double work_per_pair() const;

  // distances[index in xs * y_count + index in ys]
  void between(Target target, const int64_t* xs, size_t x_count, const int64_t* ys, size_t y_count,
               float* distances, Worker& worker) const;

  // 0 for identical sequences, and about 1 for unrelated ones.
  double divergence(Target target, int64_t x, int64_t y, Worker& worker) const;

 private:
  // Calls visit(x, y, m, c) for each pair in turn.
  template <class Visit>
  void compare(Target target, const int64_t* xs, size_t x_count, const int64_t* ys, size_t y_count,
               Worker& worker, Visit visit) const;
  float lcs_by_chance(size_t x, size_t y) const;
  void sketch(const Runtime& runtime);
  double matches_by_kmers(Target target, size_t x, size_t y) const;

  std::vector<Sequence> sequences_;
  std::vector<float> cube_roots_;  // of their lengths
  size_t letters_;
  DistanceParameters parameters_;
  double mean_length_ = 0;
  size_t kmer_size_ = 0;  // 0 without sketches
  Buffer<uint64_t> sketches_;
  std::vector<size_t> bits_set_;
};

}  // namespace colinea
