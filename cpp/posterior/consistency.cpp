#include "posterior/consistency.hpp"

#include <algorithm>
#include <numeric>

namespace colinea {
namespace {

// Groups links by row with a counting sort. for_each(emit) must call emit(row, link) for each link,
// and is run twice.
template <class ForEach>
Links sort_into_rows(size_t rows, size_t targets, ForEach for_each) {
  Links result;
  result.targets = targets;
  result.starts.assign(rows + 2, 0);
  size_t* starts = result.starts.data();
  for_each([starts](size_t row, Link) { ++starts[row + 2]; });
  std::partial_sum(starts, starts + rows + 2, starts);
  Link* links = result.links.room_for(starts[rows + 1] + kLinkBlock);
  result.links.resize(starts[rows + 1]);
  for_each([starts, links](size_t row, Link link) { links[starts[row + 1]++] = link; });
  result.starts.pop_back();
  return result;
}

// W (B P)^T: for each residue, its links to the columns of B.
Links weighted_transpose(const Links& source, const float* weights) {
  return sort_into_rows(source.targets, source.width(), [&](auto emit) {
    for (size_t column = 0; column < source.width(); ++column) {
      const Link* end = source.links.data() + source.starts[column + 1];
      for (const Link* link = source.links.data() + source.starts[column]; link != end; ++link) {
        emit(link->to, Link{uint32_t(column), link->value * weights[link->to]});
      }
    }
  });
}

// Runs task(first row, last row + 1, output, worker) over slices of rows, and joins the outputs.
template <class T, class Task>
Buffer<T> by_rows(const Runtime& runtime, size_t rows, double work, Task task) {
  const size_t threads = runtime.threads_for(work), slices = threads > 1 ? 4 * threads : 1;
  std::vector<Buffer<T>> outputs(slices);
  parallel_for(runtime, slices, work, [&](size_t slice, Worker& worker) {
    task(rows * slice / slices, rows * (slice + 1) / slices, outputs[slice], worker);
  });
  size_t rest = 0;
  for (size_t slice = 1; slice < slices; ++slice) rest += outputs[slice].size();
  if (rest) outputs[0].room_for(rest);
  for (size_t slice = 1; slice < slices; ++slice) outputs[0].append(outputs[slice]);
  return std::move(outputs[0]);
}

// Sums links into a dense array, remembering which places it has touched.
class LinkSum {
 public:
  explicit LinkSum(size_t targets) : sums_(targets, 0.0f), touched_(targets + 1) {}

  void add(const Links& source, size_t column, float weight) {
    float* sums = sums_.data();
    uint32_t* touched = touched_.data();
    size_t count = count_;
    const Link* end = source.links.data() + source.starts[column + 1];
    for (const Link* link = source.links.data() + source.starts[column]; link != end; ++link) {
      const float before = sums[link->to], after = before + weight * link->value;
      touched[count] = link->to;
      count += before == 0 && after > 0;
      sums[link->to] = after;
    }
    count_ = count;
  }

  // Moves the sums above `least` to `output`, and returns how many there were.
  size_t drain(float least, Buffer<Link>& output) {
    Link* links = output.room_for(count_);
    size_t kept = 0;
    for (size_t k = 0; k < count_; ++k) {
      float& sum = sums_[touched_[k]];
      links[kept] = {touched_[k], sum};
      kept += sum > least;
      sum = 0;
    }
    output.set_end(links + kept);
    count_ = 0;
    return kept;
  }

 private:
  Buffer<float> sums_;
  Buffer<uint32_t> touched_;
  size_t count_ = 0;
};

// For each pair, the weight of all sequences over that of those which were compared with both.
std::vector<float> scales_for_missing(const Posteriors& posteriors, const float* residue_weights) {
  const size_t count = posteriors.sequence_count();
  std::vector<bool> is_known(count * count);
  for (const auto [x, y] : posteriors.pairs)
    is_known[x * count + y] = is_known[y * count + x] = true;
  std::vector<float> scales;
  for (const auto [x, y] : posteriors.pairs) {
    double all = 0, shared = 0;
    for (size_t z = 0; z < count; ++z) {
      const float weight = posteriors.length(z) ? residue_weights[posteriors.starts[z]] : 0;
      all += weight;
      if (z == x || z == y || (is_known[x * count + z] && is_known[y * count + z]))
        shared += weight;
    }
    scales.push_back(shared > 0 ? float(all / shared) : 1);
  }
  return scales;
}

// intermediates_of(y, y's links) is the right side of the kernel's product for each pair with that
// y.
template <class Kernel, class IntermediatesOf>
Posteriors transform(const Runtime& runtime, const Posteriors& posteriors, float threshold,
                     const std::vector<float>& scales, Kernel kernel,
                     IntermediatesOf intermediates_of) {
  const size_t count = posteriors.sequence_count();
  const double work = kSparseCellCost * posteriors.cell_count();
  std::vector<Links> links(count);
  parallel_for(runtime, count, work,
               [&](size_t x, Worker&) { links[x] = sequence_links(posteriors, x); });

  Posteriors result(posteriors.starts, posteriors.pairs);
  parallel_for(runtime, count, work * count, [&](size_t task, Worker& worker) {
    const size_t y = count - 1 - task;  // later sequences are usually the y of more pairs
    const Links intermediates = intermediates_of(y, links[y]);
    Cells product;
    for (const size_t k : result.pairs_of[y]) {
      if (result.pairs[k].y != y) continue;
      const Links& x = links[result.pairs[k].x];
      product.resize(0);
      kernel(x.rows(), 0, x.width(), intermediates.rows(), links[y].width(), threshold / scales[k],
             product, worker);
      for (Cell& cell : product) cell.value *= scales[k];
      result.matrices[k] = product.copy();
    }
  });
  return result;
}

}  // namespace

Links sequence_links(const Posteriors& posteriors, size_t sequence) {
  const size_t length = posteriors.length(sequence);
  Links result = sort_into_rows(length, posteriors.starts.back(), [&](auto emit) {
    for (size_t i = 0; i < length; ++i) emit(i, Link{uint32_t(posteriors.starts[sequence] + i), 1});
    for (const size_t k : posteriors.pairs_of[sequence]) {
      const Pair& pair = posteriors.pairs[k];
      const uint32_t start = uint32_t(posteriors.starts[pair.x == sequence ? pair.y : pair.x]);
      const Cells& cells = posteriors.matrices[k];
      if (pair.x == sequence) {
        for (const Cell& cell : cells) emit(cell.row, Link{start + cell.column, cell.value});
      } else {
        for (const Cell& cell : cells) emit(cell.column, Link{start + cell.row, cell.value});
      }
    }
  });
  result.occupancy.assign(length, 1);
  return result;
}

Links combine_links(const Runtime& runtime, const std::vector<LinksPart>& parts, size_t width,
                    float threshold) {
  Links result;
  result.targets = parts[0].links->targets;
  result.starts.assign(width + 1, 0);
  result.occupancy.assign(width, 0);
  size_t total = 0;
  for (const LinksPart& part : parts) total += part.links->links.size();

  const auto combine = [&](size_t first, size_t last, Buffer<Link>& output, Worker& worker) {
    LinkSum sum(result.targets);
    std::vector<size_t> next;  // the first column of each part not yet added
    size_t most = 0;
    for (const auto& [links, columns, weight] : parts) {
      const auto before = [&, begin = columns, end = columns + links->width()](size_t column) {
        return std::lower_bound(begin, end, int32_t(column)) - begin;
      };
      next.push_back(before(first));
      most += links->starts[before(last)] - links->starts[next.back()];
    }
    output.room_for(parts.size() > 2 ? most / 4 : most);
    for (size_t column = first; column < last; ++column) {
      float& occupancy = result.occupancy[column];
      for (size_t p = 0; p < parts.size(); ++p) {
        const auto& [links, columns, weight] = parts[p];
        if (next[p] == links->width() || size_t(columns[next[p]]) != column) continue;
        occupancy += weight * links->occupancy[next[p]];
        sum.add(*links, next[p]++, weight);
      }
      result.starts[column + 1] = sum.drain(threshold * occupancy, output);
      worker.tick(parts.size() * result.starts[column + 1]);
    }
  };
  result.links = by_rows<Link>(runtime, width, 3.0 * total, combine);
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  return result;
}

Cells column_support(const Runtime& runtime, const Links& first, const Links& second,
                     const float* residue_weights) {
  const Links intermediates = weighted_transpose(second, residue_weights);
  return by_rows<Cell>(runtime, first.width(), kSparseCellCost * first.links.size(),
                       [&](size_t begin, size_t end, Cells& output, Worker& worker) {
                         multiply_links[runtime.target](first.rows(), begin, end,
                                                        intermediates.rows(), second.width(), 0,
                                                        output, worker);
                       });
}

Posteriors relax(const Runtime& runtime, const Posteriors& posteriors, const float* residue_weights,
                 float threshold) {
  return transform(runtime, posteriors, threshold, scales_for_missing(posteriors, residue_weights),
                   multiply_links[runtime.target], [&](size_t, const Links& links) {
                     return weighted_transpose(links, residue_weights);
                   });
}

Posteriors extend_library(const Runtime& runtime, const Posteriors& posteriors, float threshold) {
  const std::vector<float> scales(posteriors.pairs.size(), 1);
  return transform(runtime, posteriors, threshold, scales, sum_weaker_links[runtime.target],
                   [&](size_t y, const Links& links) {
                     // The direct link is counted through x's link to itself, so not through y's as
                     // well.
                     std::vector<float> weights(links.targets, 1);
                     std::fill_n(&weights[posteriors.starts[y]], posteriors.length(y), 0);
                     return weighted_transpose(links, weights.data());
                   });
}

}  // namespace colinea
