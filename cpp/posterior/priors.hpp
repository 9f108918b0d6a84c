// Sparse odds that multiply those of a pair's matches: what is known of two residues together.
#pragma once

#include <vector>

#include "posterior/posteriors.hpp"

namespace colinea {

// Sets each pair's matrix to `value` wherever two residues have one column. `columns` has one for
// each residue of the family, rising along a sequence; a residue at -1 has none.
void mark_shared_columns(const Runtime& runtime, const int32_t* columns, float value,
                         Posteriors& matrices);

// A residue's neighbour in space, or its partner in a base pair.
struct Contact {
  int32_t other;  // within the same sequence
  float weight;
  float distance;  // in units of the difference at which two contacts no longer fit
};

// Residue r of the family has contacts[starts[r]] up to contacts[starts[r + 1]].
struct Contacts {
  std::vector<size_t> starts;
  const Contact* contacts;
};

// How well each match would keep the contacts of its residues, as in double dynamic programming
// (Taylor and Orengo 1989). With contacts a of residue i and b of residue j,
//
//   s(i, j) = the sum over a and b of  current(a.other, b.other) a.weight b.weight fit(a, b),
//   fit     = max(0, 1 - (a.distance - b.distance)^2)^2.
//
// Where s is above `least`, the odds 2^min(s, most) join the pair's priors. They are interpolated
// linearly between whole numbers.
void add_contact_odds(const Runtime& runtime, const Contacts& contacts, const Posteriors& current,
                      float least, float most, Posteriors& priors);

}  // namespace colinea
