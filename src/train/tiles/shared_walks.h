#pragma once

#include <vector>

#include "amble/collective.h"
#include "sampling/walker.h"

namespace amble {

/// The walks of a round under several ranks. Each makes a share and sends it to the others, since a step
/// costs two cache misses and its result is four bytes.
class SharedWalks {
 public:
  SharedWalks(const WalkPlan& plan, Collective& ranks) : plan_(plan), ranks_(ranks) {}

  /// On the thread that may call the other ranks.
  void make(std::uint64_t begin, std::uint64_t end);
  /// Some of the last that were made. Safe to call from several threads.
  WalkBatch take(std::uint64_t begin, std::uint64_t end) const;

 private:
  const WalkPlan& plan_;
  Collective& ranks_;
  std::uint64_t first_ = 0;
  /// For each walk, its size and then room for the longest.
  std::vector<NodeIndex> records_;
};

}  // namespace amble
