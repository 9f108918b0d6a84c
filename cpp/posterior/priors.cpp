#include "posterior/priors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace colinea {
namespace {

// The same contacts, listed under their other residue.
struct Reversed {
  Reversed(const Contacts& source, const std::vector<size_t>& sequence_starts)
      : starts(source.starts.size() + 1), contacts(source.starts.back()) {
    const auto for_each = [&](auto visit) {
      for (size_t s = 0; s + 1 < sequence_starts.size(); ++s) {
        const size_t first = sequence_starts[s];
        for (size_t r = first; r < sequence_starts[s + 1]; ++r) {
          for (size_t k = source.starts[r]; k < source.starts[r + 1]; ++k) {
            Contact contact = source.contacts[k];
            const size_t owner = first + contact.other;
            contact.other = int32_t(r - first);
            visit(owner, contact);
          }
        }
      }
    };
    for_each([&](size_t owner, const Contact&) { ++starts[owner + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for_each([&](size_t owner, const Contact& each) { contacts[starts[owner + 1]++] = each; });
  }

  std::vector<size_t> starts;
  std::vector<Contact> contacts;
};

float fit(const Contact& a, const Contact& b) {
  const float apart = a.distance - b.distance, near = std::max(1 - apart * apart, 0.0f);
  return near * near;
}

std::vector<size_t> row_starts(const Cells& cells, size_t rows) {
  std::vector<size_t> starts(rows + 1);
  for (const Cell& cell : cells) ++starts[cell.row + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

}  // namespace

void mark_shared_columns(const Runtime& runtime, const int32_t* columns, float value,
                         Posteriors& matrices) {
  const double work = 4.0 * matrices.starts.back() * matrices.sequence_count();
  parallel_for(runtime, matrices.pairs.size(), work, [&](size_t k, Worker&) {
    const auto [x, y] = matrices.pairs[k];
    const int32_t *xs = columns + matrices.starts[x], *ys = columns + matrices.starts[y];
    Cells cells;
    for (uint32_t i = 0, j = 0; i < matrices.length(x); ++i) {
      if (xs[i] < 0) continue;
      while (j < matrices.length(y) && ys[j] < xs[i]) ++j;
      if (j < matrices.length(y) && ys[j] == xs[i]) cells.push_back({i, j, value});
    }
    matrices.matrices[k] = cells.copy();
  });
}

void add_contact_odds(const Runtime& runtime, const Contacts& contacts, const Posteriors& current,
                      float least, float most, Posteriors& priors) {
  const Reversed reversed(contacts, current.starts);
  const double each = double(contacts.starts.back()) / current.starts.back();
  const double work = kSparseCellCost * each * each * current.cell_count();
  parallel_for(runtime, current.pairs.size(), work, [&](size_t k, Worker& worker) {
    const auto [x, y] = current.pairs[k];
    const Cells& matches = current.matrices[k];
    const std::vector<size_t> rows = row_starts(matches, current.length(x));
    const size_t* own = &contacts.starts[current.starts[x]];
    const size_t* theirs = &reversed.starts[current.starts[y]];
    std::vector<float> sums(current.length(y));
    std::vector<uint32_t> touched(sums.size() + 1);
    std::vector<Cell> found;
    for (uint32_t i = 0; i < current.length(x); ++i) {
      size_t count = 0;
      for (const Contact* a = contacts.contacts + own[i]; a != contacts.contacts + own[i + 1];
           ++a) {
        for (size_t m = rows[a->other]; m < rows[a->other + 1]; ++m) {
          const float weight = a->weight * matches[m].value;
          for (size_t n = theirs[matches[m].column]; n < theirs[matches[m].column + 1]; ++n) {
            const Contact& b = reversed.contacts[n];
            const float before = sums[b.other], after = before + weight * b.weight * fit(*a, b);
            touched[count] = b.other;
            count += before == 0 && after > 0;
            sums[b.other] = after;
          }
        }
      }
      for (size_t t = 0; t < count; ++t) {
        const float bits = std::min(std::exchange(sums[touched[t]], 0), most);
        const int whole = int(bits);
        if (bits > least) found.push_back({i, touched[t], std::ldexp(1 + bits - whole, whole)});
      }
      worker.tick(count * (own[i + 1] - own[i]));
    }
    const Cells known = std::move(priors.matrices[k]);
    std::merge(known.begin(), known.end(), found.begin(), found.end(),
               priors.matrices[k].reset(known.size() + found.size()),
               [](const Cell& a, const Cell& b) { return a.row < b.row; });
  });
}

}  // namespace colinea
