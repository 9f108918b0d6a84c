#include "posterior/frames.hpp"

#include <array>
#include <cmath>

namespace colinea {
namespace {

// State 2k + s reads strand s, with codons centred on the bases at k modulo 3.
constexpr size_t kFrames = 6, kNoGene = 6;
using States = std::array<double, kFrames + 1>;

double in_genes(const States& states) {
  return (states[0] + states[1]) + (states[2] + states[3]) + (states[4] + states[5]);
}

// The backward pass is the same step, with `into` and `out_of` exchanged.
void step(States& states, const FrameChanges& changes, double into, double out_of) {
  const double genes = in_genes(states), stay = 1 - changes.leave - kFrames * changes.shift;
  const double arriving = into * states[kNoGene] + changes.shift * genes;
  for (size_t k = 0; k < kFrames; ++k) states[k] = stay * states[k] + arriving;
  states[kNoGene] = (1 - kFrames * changes.enter) * states[kNoGene] + out_of * genes;
}

// Returns the power of two that keeps the states in range.
int emit(States& states, const float* odds, size_t i) {
  for (size_t strand = 0; strand < 2; ++strand) states[i % 3 * 2 + strand] *= odds[2 * i + strand];
  if (i % 8) return 0;
  const int exponent = std::ilogb(in_genes(states) + states[kNoGene]);
  const double scale = std::ldexp(1.0, -exponent);
  for (double& state : states) state *= scale;
  return exponent;
}

}  // namespace

double frame_posteriors(const float* odds, size_t length, const FrameChanges& changes,
                        float* posteriors, Worker& worker) {
  States* forward = worker.scratch<States>(length);
  States states;
  states.fill(0.5 / kFrames);
  states[kNoGene] = 0.5;
  double bits = 0;
  for (size_t i = 0; i < length; ++i) {
    step(states, changes, changes.enter, changes.leave);
    bits += emit(states, odds, i);
    forward[i] = states;
  }
  bits += std::log2(in_genes(states) + states[kNoGene]);

  states.fill(1);
  for (size_t i = length; i-- > 0;) {
    States both;
    for (size_t k = 0; k <= kFrames; ++k) both[k] = forward[i][k] * states[k];
    const double share = 1 / (in_genes(both) + both[kNoGene]);
    for (size_t strand = 0; strand < 2; ++strand) {
      posteriors[2 * i + strand] = float(both[i % 3 * 2 + strand] * share);
    }
    emit(states, odds, i);
    step(states, changes, changes.leave, changes.enter);
  }
  worker.tick(30 * length);
  return bits;
}

}  // namespace colinea
