// The links of profiles, as posterior/kernels/links.hpp defines them, and what is computed from
// them.
#pragma once

#include <vector>

#include "posterior/kernels/links.hpp"
#include "posterior/posteriors.hpp"

namespace colinea {

struct Links {
  size_t width() const { return starts.size() - 1; }
  LinkRows rows() const { return {starts.data(), links.data()}; }

  size_t targets = 0;  // every link's `to` is below this
  std::vector<size_t> starts;
  Buffer<Link> links;
  std::vector<float> occupancy;  // of each column: the weighted share of rows with a residue there
};

// The links of one sequence.
Links sequence_links(const Posteriors& posteriors, size_t sequence);

struct LinksPart {
  const Links* links;
  const int32_t* columns;  // where each of its columns goes; rising
  float weight;
};

// The weighted sum of the parts, as the links of a profile of `width` columns. A link is dropped
// unless it is above `threshold` times its column's occupancy.
Links combine_links(const Runtime& runtime, const std::vector<LinksPart>& parts, size_t width,
                    float threshold);

// The cells of (A P) W (B P)^T. `residue_weights` has one weight per residue of the family.
Cells column_support(const Runtime& runtime, const Links& first, const Links& second,
                     const float* residue_weights);

// One round of consistency for every pair: P'xy is the sum over all z of Pxz Wz Pzy, where Pxx = I.
// If the pairs are not all there are, it is divided by the share of the weight that has both.
Posteriors relax(const Runtime& runtime, const Posteriors& posteriors, const float* residue_weights,
                 float threshold);

// T-Coffee's extension: W'(a, b) is W(a, b) plus min(W(a, c), W(c, b)) for each residue c of the
// other sequences.
Posteriors extend_library(const Runtime& runtime, const Posteriors& posteriors, float threshold);

}  // namespace colinea
