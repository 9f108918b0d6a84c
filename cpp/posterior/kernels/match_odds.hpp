// The odds of each match in a row of the forward-backward matrix, in striped order.
#pragma once

#include "posterior/kernels/forward_backward.hpp"
#include "posterior/kernels/stripes.hpp"

namespace colinea::COLINEA_TARGET {

template <class T>
class MatchOdds {
  using V = Vector<T>;
  using Integers = Vector<int32_t>;

 public:
  MatchOdds(const Automaton& automaton, const WeightedSequence& y, const StripedLayout<T>& layout)
      : automaton_(automaton), layout_(layout), elements_(layout.depth * kStripes) {
    automaton.depth ? stripe_features(y) : stripe_table(y);
    if (automaton.depth && automaton.kmer_odds != 1) index_kmers(y);
  }

  // How many vectors `start` needs.
  size_t storage_for(const WeightedSequence& x) const {
    return automaton_.depth ? divide_up(x.length, kRows) * kRows * layout_.vectors : 0;
  }

  void start(const WeightedSequence& x, V* storage) {
    x_ = &x, storage_ = storage, ready_ = next_prior_ = 0;
  }

  // Rows must first be asked for in rising order.
  COLINEA_INLINE const V* row(size_t i) {
    if (!automaton_.depth) return &table_[x_->codes[i] * layout_.vectors];
    if (i == ready_) fill_rows();
    return storage_ + i * layout_.vectors;
  }

 private:
  static constexpr size_t kRows = 8;  // share each load of y's features
  static constexpr int32_t kBitsOfOne = 127 << 23;

  struct Kmer {
    uint32_t letters;
    int32_t position;  // in y, or one of the two below
  };
  static constexpr int32_t kEmpty = -1, kRepeated = -2;

  // The slot of the four letters from `codes` on, in a table with linear probing.
  COLINEA_INLINE Kmer& slot_of(const uint8_t* codes) const {
    uint32_t letters;
    __builtin_memcpy(&letters, codes, sizeof letters);
    size_t at = uint64_t(letters * 0x9E3779B1u) * kmers_.size() >> 32;
    while (kmers_[at].position != kEmpty && kmers_[at].letters != letters) {
      at = at + 1 < kmers_.size() ? at + 1 : 0;
    }
    kmers_[at].letters = letters;
    return kmers_[at];
  }

  void index_kmers(const WeightedSequence& y) {
    kmers_ = Buffer<Kmer>(8 * y.length, Kmer{0, kEmpty});
    for (size_t j = 0; j + 4 <= y.length; ++j) {
      Kmer& kmer = slot_of(y.codes + j);
      kmer.position = kmer.position == kEmpty ? int32_t(j) : kRepeated;
    }
  }

  void stripe_table(const WeightedSequence& y) {
    const size_t letters = automaton_.letters;
    table_ = Buffer<V>(letters * layout_.vectors, V{});
    T* odds = reinterpret_cast<T*>(table_.data());
    layout_.for_each_column([&](size_t j, size_t at) {
      const float* source = automaton_.odds + y.codes[j];
      for (size_t letter = 0; letter < letters; ++letter) {
        odds[letter * elements_ + at] = source[letter * letters];
      }
    });
  }

  // For each vector of columns: the sum to start from, then its features two by two. Padding starts
  // from the bits of 0 and has no features.
  void stripe_features(const WeightedSequence& y) {
    constexpr size_t kWidth = kLanes<int32_t>;
    const size_t pairs = automaton_.depth / 2;
    features_ = Buffer<Integers>(elements_ / kWidth * (pairs + 1), Integers{});
    layout_.for_each_column([&](size_t j, size_t at) {
      int32_t* lane =
          reinterpret_cast<int32_t*>(&features_[at / kWidth * (pairs + 1)]) + at % kWidth;
      *lane = kBitsOfOne;
      for (size_t k = 0; k < pairs; ++k) {
        __builtin_memcpy(lane + (k + 1) * kWidth, y.features + (j * pairs + k) * 2, sizeof *lane);
      }
    });
  }

  // The dot product is in units of 2^-23, so added to the bits of 1.0f it gives the odds' own bits.
  void fill_rows() {
    const size_t pairs = automaton_.depth / 2, rows = min(kRows, x_->length - ready_);
    int32_t own[kMostFeatures / 2][kRows] = {};
    for (size_t r = 0; r < rows; ++r) {
      for (size_t k = 0; k < pairs; ++k) {
        __builtin_memcpy(&own[k][r], x_->features + ((ready_ + r) * pairs + k) * 2,
                         sizeof own[k][r]);
      }
    }
    const size_t elements = elements_;
    T* odds = reinterpret_cast<T*>(storage_) + ready_ * elements;
    const Integers* other = features_.data();
    for (size_t at = 0; at < elements; at += kLanes<int32_t>, other += pairs + 1) {
      Integers sums[kRows];
      for (Integers& sum : sums) sum = other[0];
      for (size_t k = 0; k < pairs; ++k) {
        for (size_t r = 0; r < kRows; ++r)
          sums[r] = add_pair_products(sums[r], other[k + 1], broadcast(own[k][r]));
      }
#pragma GCC unroll 8
      for (size_t r = 0; r < kRows; ++r) {
        const auto values = Vector<float>(sums[r]);
        if constexpr (std::is_same_v<T, float>) {
          store(odds + r * elements + at, values);
        } else {
          for (size_t lane = 0; lane < kLanes<float>; ++lane)
            odds[r * elements + at + lane] = values[lane];
        }
      }
    }
    for (size_t r = 0, i = ready_; r < rows; ++r, ++i) {
      const auto multiply = [&](size_t j, float factor) {
        odds[r * elements + layout_.element(j / layout_.depth, j % layout_.depth)] *= factor;
      };
      for (; x_->priors && next_prior_ < x_->priors->size(); ++next_prior_) {
        const Cell& prior = (*x_->priors)[next_prior_];
        if (prior.row != i) break;
        multiply(prior.column, prior.value);
      }
      if (!kmers_.size()) continue;
      found_[i % 4] = i + 4 <= x_->length ? slot_of(x_->codes + i).position : kEmpty;
      for (size_t back = 0; back < 4 && back <= i; ++back) {
        const int32_t j = found_[(i - back) % 4];
        if (j >= 0) multiply(j + back, automaton_.kmer_odds);
      }
    }
    ready_ += rows;
  }

  const Automaton& automaton_;
  const StripedLayout<T>& layout_;
  const size_t elements_;  // in a row
  Buffer<V> table_;        // one row for each letter of x
  Buffer<Integers> features_;
  Buffer<Kmer> kmers_;
  int32_t found_[4];  // where in y the k-mers that start at the last four rows are
  const WeightedSequence* x_ = nullptr;
  V* storage_ = nullptr;
  size_t ready_ = 0;  // rows filled
  size_t next_prior_ = 0;
};

}  // namespace colinea::COLINEA_TARGET
