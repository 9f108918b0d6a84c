// Each lane is a query, so the softmax needs no step across lanes. Both matrix products take their
// terms two by two, as the two halves of a 32-bit word.
#include "posterior/kernels/attention.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

using Floats = Vector<float>;
using Integers = Vector<int32_t>;

constexpr size_t kVectors = 2, kQueries = kVectors * kLanes<float>;
// So many weights of 15 bits, times values of 11, have a sum that fits in a word.
constexpr size_t kKeysPerSum = 32;
constexpr float kLargestValue = 2047;

// A number for each of the queries in hand.
struct Row {
  Integers part[kVectors];
};

// sums[k] = the sum over `count` words w of left[w] . right[w * kHeadUnit + k].
COLINEA_INLINE void multiply(const Row* left, const int32_t* right, size_t count, Row* sums) {
  Integers own[kHeadUnit][kVectors] = {};
  for (size_t word = 0; word < count; ++word, right += kHeadUnit) {
#pragma GCC unroll 8
    for (size_t at = 0; at < kHeadUnit * kVectors; ++at) {
      Integers& sum = own[at / kVectors][at % kVectors];
      sum = add_pair_products(sum, left[word].part[at % kVectors], broadcast(right[at / kVectors]));
    }
  }
#pragma GCC unroll 8
  for (size_t at = 0; at < kHeadUnit * kVectors; ++at) {
    sums[at / kVectors].part[at % kVectors] = own[at / kVectors][at % kVectors];
  }
}

// Two numbers, each rounded to 16 bits, as one word.
COLINEA_INLINE int32_t word_of(float low, float high) {
  constexpr float kRounder = 3 << 22;  // adding it leaves the nearest integer in the low bits
  return int32_t((same_bits<uint32_t>(low + kRounder) & 0xFFFF) |
                 same_bits<uint32_t>(high + kRounder) << 16);
}

// About 2^raised / 4, rounded. For `raised` from 0 to 17, it fits in 15 bits.
COLINEA_INLINE Integers weight_of(Floats raised) {
  const Integers whole = convert<int32_t>(raised);
  const Floats rest = raised - convert<float>(whole);
  // 2^rest / 4, to 1 part in 10,000.
  const Floats power = 0.24994f + rest * (0.17393f + rest * (0.05650f + rest * 0.01950f));
  return convert<int32_t>(Floats(Integers(power) + (whole << 23)) + 0.5f);
}

class Attention {
 public:
  explicit Attention(const AttentionHead& head)
      : head_(head),
        words_(head.width / 2),
        padded_(divide_up(head.length, kKeysPerSum) * kKeysPerSum),
        queries_(words_),
        scores_(padded_),
        weights_(padded_ / 2),
        keys_(padded_ * words_),
        values_(padded_ * words_) {
    // Two scores must have a difference that fits in a word.
    const float largest = __builtin_floorf(__builtin_sqrtf(float(1 << 30) / head.width)) - 1;
    query_scale_ = largest / magnitude(head.queries);
    const float key_scale = largest / magnitude(head.keys);
    value_scale_ = kLargestValue / magnitude(head.values);
    bits_per_score_ = 1.442695f / __builtin_sqrtf(float(head.width)) / query_scale_ / key_scale;
    pack_keys(key_scale);
    pack_values();
  }

  // Writes the outputs of up to kQueries residues, from `first` on.
  void attend(size_t first, float* output, size_t stride) {
    const size_t count = min(kQueries, head_.length - first);
    pack_queries(first);
    for (size_t key = 0; key < head_.length; key += kHeadUnit) {
      multiply(queries_.data(), &keys_[key * words_], words_, &scores_[key]);
    }
    const Row totals = weigh();

    for (size_t channel = 0; channel < head_.width; channel += kHeadUnit) {
      Floats sums[kHeadUnit][kVectors] = {};
      for (size_t word = 0; word < padded_ / 2; word += kKeysPerSum / 2) {
        Row some[kHeadUnit];
        const int32_t* values = &values_[channel * padded_ / 2 + word * kHeadUnit];
        multiply(&weights_[word], values, kKeysPerSum / 2, some);
        for (size_t k = 0; k < kHeadUnit; ++k) {
          for (size_t v = 0; v < kVectors; ++v) {
            sums[k][v] += convert<float>(some[k].part[v]);
          }
        }
      }
      float means[kHeadUnit][kQueries];
      for (size_t k = 0; k < kHeadUnit; ++k) {
        for (size_t v = 0; v < kVectors; ++v) {
          store(means[k] + v * kLanes<float>,
                sums[k][v] / (convert<float>(totals.part[v]) * value_scale_));
        }
      }
      for (size_t query = 0; query < count; ++query) {
        float* own = output + (first + query) * stride + channel;
        for (size_t k = 0; k < kHeadUnit; ++k) own[k] = means[k][query];
      }
    }
  }

 private:
  // The last residue stands in for those past the end.
  const float* residue(const float* matrix, size_t index) const {
    return matrix + min(index, head_.length - 1) * head_.stride;
  }

  // The largest absolute value, or a little above 0.
  float magnitude(const float* matrix) const {
    // Positive floats are in the order of their bits, and the compiler vectorises only integers.
    int32_t largest = same_bits<int32_t>(1e-10f);
    for (size_t i = 0; i < head_.length; ++i) {
      const float* row = residue(matrix, i);
      for (size_t k = 0; k < head_.width; ++k) {
        largest = max(largest, same_bits<int32_t>(row[k]) & INT32_MAX);
      }
    }
    return same_bits<float>(largest);
  }

  void pack_queries(size_t first) {
    int32_t* lanes = reinterpret_cast<int32_t*>(queries_.data());
    for (size_t query = 0; query < kQueries; ++query) {
      const float* row = residue(head_.queries, first + query);
      for (size_t word = 0; word < words_; ++word) {
        lanes[word * kQueries + query] =
            word_of(row[2 * word] * query_scale_, row[2 * word + 1] * query_scale_);
      }
    }
  }

  // As `multiply` reads them: by block of keys, then by word, then by key.
  void pack_keys(float scale) {
    for (size_t key = 0; key < padded_; ++key) {
      const float* row = residue(head_.keys, key);
      int32_t* own = &keys_[key / kHeadUnit * kHeadUnit * words_ + key % kHeadUnit];
      for (size_t word = 0; word < words_; ++word) {
        own[word * kHeadUnit] = word_of(row[2 * word] * scale, row[2 * word + 1] * scale);
      }
    }
  }

  // By block of channels, then by pair of keys, then by channel.
  void pack_values() {
    const float scale = value_scale_;
    for (size_t key = 0; key < padded_; key += 2) {
      const float *low = residue(head_.values, key), *high = residue(head_.values, key + 1);
      for (size_t channel = 0; channel < head_.width; channel += kHeadUnit) {
        int32_t* own = &values_[(channel * padded_ + key * kHeadUnit) / 2];
        for (size_t k = 0; k < kHeadUnit; ++k) {
          own[k] = word_of(low[channel + k] * scale, high[channel + k] * scale);
        }
      }
    }
  }

  // Turns the scores into weights, and returns their sums.
  Row weigh() {
    Row *scores = scores_.data(), *weights = weights_.data();
    const size_t length = head_.length, padded = padded_;
    const float scale = bits_per_score_;
    const auto each = [&](auto step) {
      for (size_t key = 0; key < length; ++key) {
        for (size_t v = 0; v < kVectors; ++v) step(scores[key].part[v], v);
      }
    };
    Row best = scores[0], totals{};
    each([&](Integers score, size_t v) { best.part[v] = max(best.part[v], score); });
    each([&](Integers& score, size_t v) {
      score = Integers(max(convert<float>(score - best.part[v]) * scale + 17, Floats{}));
    });
    each([&](Integers& bits, size_t v) { totals.part[v] += bits = weight_of(Floats(bits)); });
    for (size_t key = length; key < padded; ++key) scores[key] = {};
    for (size_t key = 0; key < padded; key += 2) {
      for (size_t v = 0; v < kVectors; ++v) {
        weights[key / 2].part[v] = scores[key].part[v] | scores[key + 1].part[v] << 16;
      }
    }
    return totals;
  }

  const AttentionHead& head_;
  const size_t words_;   // in a query or key
  const size_t padded_;  // keys
  Buffer<Row> queries_, scores_, weights_;
  Buffer<int32_t> keys_, values_;
  float query_scale_, value_scale_, bits_per_score_;
};

}  // namespace

void attend(const AttentionHead& head, float* output, size_t output_stride, Worker& worker) {
  Attention attention(head);
  for (size_t first = 0; first < head.length; first += kQueries) {
    attention.attend(first, output, output_stride);
    worker.tick(kQueries * head.length);
  }
}

}  // namespace colinea::COLINEA_TARGET
