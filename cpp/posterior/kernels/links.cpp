// Gustavson's method: each row is summed in a dense array, which a vector scan then empties.
#include "posterior/kernels/links.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

// Most paths of a row end in one column. Adding them to several sums in turn keeps each addition
// from waiting for the last.
constexpr size_t kSums = 2;

template <class Join>
void sum_paths(LinkRows left, size_t first, size_t last, LinkRows right, size_t columns,
               float threshold, Cells& product, Worker& worker, Join join) {
  constexpr size_t kWidth = kLanes<float>;
  const size_t padded = divide_up(columns, kWidth) * kWidth;
  float* sums = worker.scratch<float>(kSums * padded);
  for (size_t column = 0; column < kSums * padded; ++column) sums[column] = 0;
  Buffer<Link> far(kLinkBlock + kSums);
  Buffer<float> near(far.size());

  for (size_t row = first; row < last; ++row) {
    // Rows of `right` are short and uneven. Listing the paths in blocks spares a branch for each.
    size_t count = 0;
    const Link* row_end = left.links + left.starts[row + 1];
    for (const Link* link = left.links + left.starts[row]; link != row_end; ++link) {
      const size_t start = right.starts[link->to], length = right.starts[link->to + 1] - start;
      if (count + length + kLinkBlock > far.size()) {
        far.resize(2 * (count + length + kLinkBlock));
        near.resize(far.size());
      }
      const float value = link->value;
      size_t k = 0;
      do {
        __builtin_memcpy(&far[count + k], right.links + start + k, kLinkBlock * sizeof(Link));
        for (size_t at = 0; at < kLinkBlock; ++at) near[count + k + at] = value;
      } while ((k += kLinkBlock) < length);
      count += length;
    }
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t k = 0; k < count; ++k) {
      const uint32_t column = far[k].to;
      sums[k % kSums * padded + column] += join(near[k], far[k].value);
      lowest = min(lowest, column), highest = max(highest, column);
    }
    Cell* cell = product.room_for(count);
    for (size_t at = lowest / kWidth * kWidth; at <= highest; at += kWidth) {
      Vector<float> total{};
      for (size_t k = 0; k < kSums; ++k) {
        total += load(sums + k * padded + at);
        store(sums + k * padded + at, Vector<float>{});
      }
      for (unsigned bits = greater_bits<float>(total, broadcast(threshold)); bits;
           bits &= bits - 1) {
        const size_t lane = __builtin_ctz(bits);
        *cell++ = {uint32_t(row), uint32_t(at + lane), total[lane]};
      }
    }
    product.set_end(cell);
    worker.tick(count + left.starts[row + 1] - left.starts[row]);
  }
}

}  // namespace

void multiply_links(LinkRows left, size_t first, size_t last, LinkRows right, size_t columns,
                    float threshold, Cells& product, Worker& worker) {
  sum_paths(left, first, last, right, columns, threshold, product, worker,
            [](float a, float b) { return a * b; });
}

void sum_weaker_links(LinkRows left, size_t first, size_t last, LinkRows right, size_t columns,
                      float threshold, Cells& product, Worker& worker) {
  sum_paths(left, first, last, right, columns, threshold, product, worker,
            [](float a, float b) { return min(a, b); });
}

}  // namespace colinea::COLINEA_TARGET
