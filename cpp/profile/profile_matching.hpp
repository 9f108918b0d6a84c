// The sum-of-pairs alignment of two letter profiles.
#pragma once

#include "profile/letter_profile.hpp"

namespace colinea {

// The columns that match, as numbered in the two alignments. It is fastest when x has fewer rows.
// A fragment pays nothing for the columns of y beyond its ends.
Cells match_profiles(Target target, const LetterScoring& scoring, const LetterProfile& x,
                     const LetterProfile& y, bool x_is_fragment, Worker& worker);

}  // namespace colinea
