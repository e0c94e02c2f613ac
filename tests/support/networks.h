#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include "amble/graph_builder.h"
#include "base/random.h"

namespace amble {

struct TestLink {
  std::string source;
  std::string target;
  double weight = 1;
  std::string relation;
};

inline Graph graph_of(std::initializer_list<TestLink> links, bool directed = false) {
  GraphBuilder builder({.directed = directed});
  for (const TestLink& link : links) builder.add_link(link.source, link.target, link.weight, link.relation);
  return builder.build();
}

inline NodeIndex node_named(const Graph& graph, std::string_view id) {
  NodeIndex node = 0;
  while (node < graph.node_count() && graph.ids[node] != id) ++node;
  return node;
}

/// Adds the links of an undirected graph, each link once, from the node that comes first.
inline void add_links(GraphBuilder& builder, const Graph& graph, const std::string& prefix = "",
                      std::string_view relation = "") {
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const NodeIndex other : graph.neighbours(node)) {
      if (node >= other) continue;
      builder.add_link(prefix + std::string(graph.ids[node]), prefix + std::string(graph.ids[other]), 1,
                       relation);
    }
  }
}

/// Node v belongs to community v % kCommunities.
inline constexpr std::size_t kCommunities = 4;

struct Planted {
  std::size_t nodes = 400;
  std::size_t links_each = 6;
  /// The share of links that ignore the communities.
  double noise = 0.15;
  /// Two node types, in alternate runs of kCommunities nodes.
  bool typed = false;
  /// Each community has words of its own, among words that all use.
  bool text = false;
};

inline std::shared_ptr<const Graph> planted(const Planted& plan) {
  Random random(7);
  GraphBuilder builder;
  for (std::size_t node = 0; node < plan.nodes; ++node) {
    std::string text;
    for (int word = 0; word < 12 && plan.text; ++word) {
      const std::size_t topic = word % 2 == 0 ? node % kCommunities : kCommunities;
      text += " w" + std::to_string(topic * 20 + random.below(20));
    }
    const char* type = node / kCommunities % 2 == 0 ? "user" : "item";
    builder.add_node(std::to_string(node), plan.typed ? type : "", text);
  }
  for (std::size_t link = 0; link < plan.nodes * plan.links_each; ++link) {
    const std::size_t source = link % plan.nodes;
    std::size_t target = random.below(plan.nodes);
    if (random.unit() >= plan.noise) target += source % kCommunities - target % kCommunities;
    builder.add_link(std::to_string(source), std::to_string(target));
  }
  return std::make_shared<const Graph>(builder.build());
}

}  // namespace amble
