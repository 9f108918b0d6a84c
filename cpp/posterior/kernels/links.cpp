// Gustavson's method: each row is summed in a dense array, which a vector scan then empties.
#include "posterior/kernels/links.hpp"

#include "simd/vector.hpp"

namespace colinea::COLINEA_TARGET {
namespace {

template <class Join>
void sum_paths(LinkRows left, size_t first, size_t last, LinkRows right, size_t columns,
               float threshold, Cells& product, Worker& worker, Join join) {
  constexpr size_t kWidth = kLanes<float>;
  const size_t padded = divide_up(columns, kWidth) * kWidth;
  float* sums = worker.scratch<float>(padded);
  for (size_t column = 0; column < padded; ++column) sums[column] = 0;

  for (size_t row = first; row < last; ++row) {
    const Link* row_end = left.links + left.starts[row + 1];
    for (const Link* near = left.links + left.starts[row]; near != row_end; ++near) {
      const float value = near->value;
      const Link* far_end = right.links + right.starts[near->to + 1];
      for (const Link* far = right.links + right.starts[near->to]; far != far_end; ++far) {
        sums[far->to] += join(value, far->value);
      }
    }
    Cell* cell = product.room_for(columns);
    for (size_t at = 0; at < padded; at += kWidth) {
      for (unsigned bits = greater_bits<float>(load(sums + at), broadcast(threshold)); bits;
           bits &= bits - 1) {
        const size_t column = at + __builtin_ctz(bits);
        *cell++ = {uint32_t(row), uint32_t(column), sums[column]};
      }
      store(sums + at, Vector<float>{});
    }
    product.set_end(cell);
    worker.tick(columns + left.starts[row + 1] - left.starts[row]);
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
