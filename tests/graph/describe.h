#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "amble/graph.h"

namespace amble {

inline std::vector<std::string> strings_of(const StringList& list) {
  std::vector<std::string> strings(list.size());
  for (std::size_t index = 0; index < list.size(); ++index) strings[index] = list[index];
  return strings;
}

/// The arcs in order, as "a>b c>d*2.5 e>f:relation". With `once`, only those to a later node or a loop.
inline std::string arcs_of(const Graph& graph, bool once = false) {
  std::vector<std::string> arcs;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      if (once && graph.targets[arc] < node) continue;
      std::string& text =
          arcs.emplace_back(fmt::format("{}>{}", graph.ids[node], graph.ids[graph.targets[arc]]));
      if (graph.weight(arc) != 1) text += fmt::format("*{}", graph.weight(arc));
      if (!graph.relations.empty()) text += ":" + graph.relations[graph.relation(arc)].name;
    }
  }
  return fmt::to_string(fmt::join(arcs, " "));
}

/// Each link once.
inline std::string links_of(const Graph& graph) {
  return arcs_of(graph, !graph.directed);
}

inline std::string words_of(const Graph& graph, NodeIndex node) {
  std::vector<std::string_view> words;
  for (const WordIndex word : graph.texts.of(node)) words.push_back(graph.texts.vocabulary[word]);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace amble
