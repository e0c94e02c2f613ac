#pragma once

#include <atomic>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// Finds nodes by their titles, which must outlive it. Safe to use from several threads.
class TitleIndex {
 public:
  explicit TitleIndex(const StringList& titles) : titles_(titles) {}

  /// The nodes with exactly this title or, if there are none, with it in another case of the letters A to Z.
  std::vector<NodeIndex> find(std::string_view title) const;

 private:
  std::vector<NodeIndex> in_any_case(std::string_view title) const;

  const StringList& titles_;
  mutable std::atomic<std::size_t> searches_ = 0;
  mutable std::once_flag is_hashed_;
  /// Each titled node after the hash of its title in lower case, sorted.
  mutable std::vector<std::pair<std::size_t, NodeIndex>> hashed_;
};

}  // namespace amble
