#include "distance/shared_kmers.hpp"

#include <algorithm>
#include <numeric>

#include "pairwise/all_pairs.hpp"

namespace colinea {
namespace {

// Where each k-mer occurs in one sequence, in rising order.
class KmerIndex {
 public:
  KmerIndex(const Kmers& kmers, size_t vocabulary)
      : starts_(vocabulary + 3, 0), places_(kmers.length) {
    for (size_t j = 0; j < kmers.length; ++j) ++starts_[kmers.numbers[j] + 3];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t j = 0; j < kmers.length; ++j)
      places_[starts_[kmers.numbers[j] + 2]++] = uint32_t(j);
    starts_[0] = starts_[1];  // so that -1 occurs nowhere
  }

  size_t length() const { return places_.size(); }
  const uint32_t* begin(int32_t kmer) const { return places_.data() + starts_[kmer + 1]; }
  const uint32_t* end(int32_t kmer) const { return places_.data() + starts_[kmer + 2]; }

 private:
  std::vector<uint32_t> starts_, places_;
};

// compare(x, index of y, worker) gives the value of each pair with x <= y.
template <class Compare>
void fill_table(const Runtime& runtime, const std::vector<Kmers>& sequences, size_t vocabulary,
                double work, double* table, Compare compare) {
  const size_t count = sequences.size();
  parallel_for(runtime, count, work, [&](size_t task, Worker& worker) {
    const size_t y = count - 1 - task;
    const KmerIndex index(sequences[y], vocabulary);
    Compare own = compare;
    for (size_t x = 0; x <= y; ++x) {
      table[x * count + y] = table[y * count + x] = own(sequences[x], index, worker);
    }
  });
}

// K-mer i of x and k-mer j of y lie on diagonal j + x.length - i.
std::vector<uint8_t> kept_diagonals(const Kmers& x, const KmerIndex& y,
                                    const DiagonalSearch& search, Worker& worker) {
  std::vector<uint32_t> hits(x.length + y.length(), 0);
  for (size_t i = 0; i < x.length; ++i) {
    const uint32_t *first = y.begin(x.numbers[i]), *last = y.end(x.numbers[i]);
    for (const uint32_t* j = first; j != last; ++j) ++hits[*j + x.length - i];
    worker.tick(last - first + 1);
  }
  std::vector<uint8_t> is_kept(hits.size(), 0);
  for (size_t rank = 0; rank < search.diagonals && !hits.empty(); ++rank) {
    const size_t best = std::max_element(hits.begin(), hits.end()) - hits.begin();
    if (hits[best] == 0) break;
    hits[best] = 0;
    std::fill(is_kept.begin() + (best - std::min(best, search.window)),
              is_kept.begin() + std::min(best + search.window + 1, hits.size()), 1);
  }
  return is_kept;
}

int32_t best_kmer_chain(const Kmers& x, const KmerIndex& y, const DiagonalSearch& search,
                        Worker& worker) {
  struct Hit {
    uint32_t i, j;
    int32_t score;  // of the best chain that ends with it
  };
  const std::vector<uint8_t> is_kept = kept_diagonals(x, y, search, worker);
  const size_t size = search.kmer_size;
  std::vector<Hit> hits, last_on_diagonal(is_kept.size(), Hit{});
  // A Fenwick tree over y's residues: the best chain that ends before each, among finished hits.
  std::vector<int32_t> ended(y.length() + 1, 0);
  size_t finished = 0;
  int32_t best = 0;
  for (size_t i = 0; i < x.length; ++i) {
    for (; finished < hits.size() && hits[finished].i + size <= i; ++finished) {
      const Hit& hit = hits[finished];
      for (size_t at = hit.j + size; at < ended.size() && ended[at] < hit.score; at += at & -at) {
        ended[at] = hit.score;
      }
    }
    const uint32_t *first = y.begin(x.numbers[i]), *last = y.end(x.numbers[i]);
    for (const uint32_t* j = first; j != last; ++j) {
      const size_t diagonal = *j + x.length - i;
      if (!is_kept[diagonal]) continue;
      int32_t before = 0;
      for (size_t at = *j; at; at &= at - 1) before = std::max(before, ended[at] - search.gap);
      Hit& previous = last_on_diagonal[diagonal];
      const int32_t continued = previous.score + int32_t(std::min(size, i - previous.i));
      previous = {uint32_t(i), *j, std::max(before + int32_t(size), continued)};
      hits.push_back(previous);
      best = std::max(best, previous.score);
    }
    worker.tick(last - first + 1);
  }
  return best;
}

}  // namespace

void all_shared_kmers(const Runtime& runtime, const std::vector<Kmers>& sequences,
                      size_t vocabulary, double* table) {
  fill_table(runtime, sequences, vocabulary, sequences.size() * total_length(sequences), table,
             [seen = std::vector<uint32_t>(vocabulary + 1, 0)](const Kmers& x, const KmerIndex& y,
                                                               Worker& worker) mutable {
               const int32_t *first = x.numbers, *last = first + x.length;
               size_t shared = 0;
               for (const int32_t* kmer = first; kmer != last; ++kmer) {
                 shared += seen[*kmer + 1]++ < size_t(y.end(*kmer) - y.begin(*kmer));
               }
               for (const int32_t* kmer = first; kmer != last; ++kmer) seen[*kmer + 1] = 0;
               worker.tick(x.length);
               return shared;
             });
}

void all_kmer_chains(const Runtime& runtime, const std::vector<Kmers>& sequences, size_t vocabulary,
                     const DiagonalSearch& search, double* table) {
  const double total = total_length(sequences);
  fill_table(runtime, sequences, vocabulary, 0.1 * total * total, table,
             [&](const Kmers& x, const KmerIndex& y, Worker& worker) {
               return best_kmer_chain(x, y, search, worker);
             });
}

}  // namespace colinea
