#pragma once

#include <vector>

#include "amble/split.h"
#include "base/random.h"

namespace amble {

/// A network with some links taken out, on which to choose settings.
struct HiddenLinks {
  /// The same nodes, types, sides and relations, without text or features.
  Graph visible;
  /// Each once, in the order of their sources.
  std::vector<Link> links;
};

/// Hides a random tenth of the links, or about `most` if that is fewer. No node loses its last link. Unlike
/// split(), it leaves a pair's other relations and its reverse, since those may be there when a link is asked
/// for.
HiddenLinks hide_links(const Graph& graph, std::size_t most, Random random);

}  // namespace amble
