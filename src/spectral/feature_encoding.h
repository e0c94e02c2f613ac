#pragma once

#include "spectral/content.h"

namespace amble {

/// The graph's features as content, with the columns of all sources side by side. How a source is encoded
/// depends on its values, and not on the file or array that they came in:
///
/// - A few columns of numbers are measurements of unlike scales, and each becomes RankBumps.
/// - Many columns that are mostly zero and never negative are counts, and are weighed as words are.
/// - Any other many columns are vectors, such as a sentence model's, and are centred.
///
/// A column that is the same for all who have it is left out.
Content feature_content(const Graph& graph);

/// The most that feature_content() holds, with its result.
std::uint64_t feature_content_bytes(const Graph& graph);

}  // namespace amble
