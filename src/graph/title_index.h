#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// Finds nodes by their titles, which must outlive it.
class TitleIndex {
 public:
  explicit TitleIndex(const StringList& titles);

  /// The nodes with exactly this title or, if there are none, with it in another case of the letters A to Z.
  std::vector<NodeIndex> find(std::string_view title) const;

 private:
  const StringList& titles_;
  /// Each titled node after the hash of its title in lower case, sorted.
  std::vector<std::pair<std::size_t, NodeIndex>> hashed_;
};

}  // namespace amble
