#pragma once

#include <algorithm>
#include <span>

#include "predict/path_rules.h"

namespace amble {

/// The paths that one rule may follow, and their first steps. Beyond that, they are sampled.
inline constexpr std::size_t kMostPaths = 1024;
inline constexpr std::size_t kMostFirstSteps = 64;

/// Calls visit(node, chance) for the end of each path. None comes back to the source, or ends where it first
/// went: that would find a link by the link itself.
void walk_rule(const LinkLists& links, const PathRule& rule, NodeIndex source, std::span<const Step> steps,
               const auto& visit) {
  const auto firsts = std::ranges::equal_range(steps, rule.path[0], {}, &Step::channel);
  const std::size_t stride = ArcRange{0, firsts.size()}.stride_for(kMostFirstSteps);
  const std::size_t taken = (firsts.size() + stride - 1) / stride;
  for (std::size_t index = 0; index < firsts.size(); index += stride) {
    const NodeIndex first = firsts[static_cast<std::ptrdiff_t>(index)].node;
    const auto go_on = [&](NodeIndex from, Channel channel, std::size_t most, float chance,
                           const auto& arrive) {
      const ArcRange arcs = links.arcs(from, channel);
      const std::size_t step = arcs.stride_for(most);
      const std::size_t count = (arcs.size() + step - 1) / step;
      for (ArcIndex arc = arcs.begin; arc < arcs.end; arc += step) {
        const NodeIndex node = links.target(arc);
        if (node != source && node != first) arrive(node, chance / static_cast<float>(count), count);
      }
    };
    const auto end = [&](NodeIndex node, float chance, std::size_t /*count*/) { visit(node, chance); };
    const std::size_t most = kMostPaths / taken;
    const float chance = 1 / static_cast<float>(taken);
    if (rule.length == 2) {
      go_on(first, rule.path[1], most, chance, end);
      continue;
    }
    go_on(first, rule.path[1], most / 4, chance, [&](NodeIndex second, float share, std::size_t count) {
      go_on(second, rule.path[2], std::max<std::size_t>(most / count, 16), share, end);
    });
  }
}

}  // namespace amble
