#pragma once

#include <string>
#include <utility>
#include <vector>

namespace amble {

/// What `auto` measured of a network, and what it will do about it.
struct PlanSummary {
  /// Sentences for a newcomer, in the order of the work.
  std::vector<std::string> steps;
  /// Dots group the names: "links.weight", "profile.mean_degree".
  std::vector<std::pair<std::string, double>> figures;
};

}  // namespace amble
