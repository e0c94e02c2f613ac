#pragma once

#include <array>
#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/matrix.h"
#include "base/random.h"
#include "predict/graph_filter.h"

namespace amble {

/// A sequence of channels that tends to join the two ends of a link: born in, then city of, for nationality.
struct PathRule {
  static constexpr std::size_t kLongest = 3;

  std::array<Channel, kLongest> path = {};
  std::size_t length = 0;
  /// The chance that a node at the end of such a path is the missing link's target.
  float confidence = 0;
  /// The same for where a random walk along the path ends.
  float precision = 0;
};

/// The rules of each channel, the most confident first. They are mined bottom-up as in AnyBURL (Meilicke et
/// al., 2019), and walked as in the path ranking algorithm (Lao and Cohen, 2010).
class PathRules {
 public:
  PathRules() = default;
  /// For use inside with_threads().
  static PathRules mine(const LinkLists& links, Random random, const Control& control);
  /// Rules that name a channel which `links` lacks are left out.
  static PathRules from_table(const Matrix& table, const LinkLists& links);
  Matrix to_table() const;

  bool empty() const { return of_channel_.empty(); }
  /// Leaves at each node that a rule leads to: the highest confidence, the sum of the confidences, and the
  /// sum of the walks' chances times their precision. `steps` are sorted by channel.
  void apply(const LinkLists& links, NodeIndex source, std::span<const Step> steps, Channel asked,
             SparseSums& found) const;

 private:
  std::vector<std::vector<PathRule>> of_channel_;
};

}  // namespace amble
