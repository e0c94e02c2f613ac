#include "sampling/metapath.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "amble/error.h"
#include "base/compose.h"
#include "graph/names.h"

namespace amble {
namespace {

using By = GroupedNeighbours::By;
using Key = GroupedNeighbours::Key;

std::vector<std::string> names_of(const Graph& graph, By by) {
  if (by == By::kType) return graph.type_names;
  std::vector<std::string> names;
  for (const Relation& relation : graph.relations) names.push_back(relation.name);
  return names;
}

// The keys of the words up to the first that is not a name. Letter case counts only between two names.
std::vector<Key> known_keys(const std::vector<std::string>& words, const std::vector<std::string>& names) {
  std::vector<Key> keys;
  for (const std::string& word : words) {
    const auto alike = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(composed(name), composed(word));
    };
    auto found = std::ranges::find(names, word);
    if (found == names.end() && std::ranges::count_if(names, alike) == 1)
      found = std::ranges::find_if(names, alike);
    if (found == names.end()) break;
    keys.push_back(static_cast<Key>(found - names.begin()));
  }
  return keys;
}

// How many of the first `wanted` steps, going round the cycle, some walk can take.
std::size_t possible_steps(const Graph& graph, const Metapath& path, std::size_t wanted) {
  std::vector<bool> reached(graph.node_count(), true);
  for (std::size_t taken = 0; taken < wanted; ++taken) {
    const std::size_t step = taken % path.steps.size();
    std::vector<bool> next(graph.node_count());
    for (NodeIndex node = 0; node < graph.node_count(); ++node) {
      if (!reached[node] || !path.may_start(graph, step, node)) continue;
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
        if (path.follows(graph, step, arc)) next[graph.targets[arc]] = true;
      }
    }
    if (std::find(next.begin(), next.end(), true) == next.end()) return taken;
    reached = std::move(next);
  }
  return wanted;
}

// The path and its way back, where the graph has one.
Metapath there_and_back(const Graph& graph, const Metapath& path) {
  Metapath both = path;
  for (std::size_t step = path.steps.size(); step-- > 0;) {
    const Key before = step == 0 ? path.start : path.steps[step - 1];
    both.steps.push_back(path.by == By::kType ? before : graph.relations[path.steps[step]].inverse);
  }
  return possible_steps(graph, both, both.steps.size()) == both.steps.size() ? both : path;
}

Metapath named_steps(const Graph& graph, const std::string& text) {
  std::vector<std::string> words = absl::StrSplit(text, ',');
  for (std::string& word : words) absl::StripAsciiWhitespace(&word);
  const std::vector<std::string> relation_names = names_of(graph, By::kRelation);
  const std::vector<Key> types = known_keys(words, graph.type_names);
  const std::vector<Key> relations = known_keys(words, relation_names);
  if (types.size() == words.size() && types.size() > 1) {
    return {By::kType, {types.begin() + 1, types.end()}, types.front()};
  }
  if (relations.size() == words.size()) return {By::kRelation, relations};
  const std::size_t known = std::max(types.size(), relations.size());
  throw InputError(
      compose("{}: {}. Give two or more node types ({}), or else relations ({}), separated by commas",
              mention("metapath", std::string(text)),
              known < words.size() ? fmt::format("'{}' does not fit there", words[known]) : "it has no step",
              fmt::join(graph.type_names, ", "), fmt::join(relation_names, ", ")));
}

}  // namespace

std::string Metapath::spelling(const Graph& graph) const {
  std::vector<std::string_view> words;
  if (by == By::kType) words.emplace_back(graph.type_names[start]);
  for (const Key step : steps) {
    words.emplace_back(by == By::kType ? graph.type_names[step] : graph.relations[step].name);
  }
  return fmt::to_string(fmt::join(words, ","));
}

Metapath parse_metapath(const Graph& graph, const std::string& text) {
  Metapath path = named_steps(graph, text);
  const std::size_t possible = possible_steps(graph, path, path.steps.size() + 1);
  if (possible > path.steps.size()) return path;
  if (possible == path.steps.size()) return there_and_back(graph, path);
  const Metapath step = {
      path.by, {path.steps[possible]}, possible == 0 ? path.start : path.steps[possible - 1]};
  throw InputError(compose("{}: no walk can take step {} ({}), since the network has no such link{}",
                           mention("metapath", text), possible + 1, step.spelling(graph),
                           possible == 0 ? "" : " where the steps before it end"));
}

std::vector<Metapath> schema_metapaths(const Graph& graph) {
  std::vector<Metapath> paths;
  if (graph.directed && !graph.type_names.empty()) {
    // Directed relations have no inverses, so the way back is whatever links the two types.
    std::set<std::pair<TypeIndex, TypeIndex>> pairs;
    for (NodeIndex node = 0; node < graph.node_count(); ++node) {
      for (const NodeIndex target : graph.neighbours(node))
        pairs.emplace(graph.type(node), graph.type(target));
    }
    for (const auto& [from, to] : pairs) {
      if (!pairs.contains({to, from})) {
        paths.push_back({By::kType, {to}, from});
      } else if (from <= to) {
        paths.push_back({By::kType, {to, from}, from});
      }
    }
    return paths;
  }
  for (std::size_t index = 0; index < graph.relations.size(); ++index) {
    const auto relation = static_cast<Key>(index);
    const Key inverse = graph.relations[relation].inverse;
    if (inverse == kNoRelation || inverse == relation) {
      paths.push_back({By::kRelation, {relation}});
    } else if (relation < inverse) {
      paths.push_back({By::kRelation, {relation, inverse}});
    }
  }
  return paths;
}

}  // namespace amble
