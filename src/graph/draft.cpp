#include "graph/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "amble/error.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/arcs.h"
#include "graph/limits.h"
#include "graph/names.h"
#include "graph/relations.h"
#include "graph/titles.h"
#include "graph/validation.h"
#include "graph/words.h"

namespace amble {
namespace {

constexpr std::size_t kDraftedLinksInBlock = 8192;
constexpr std::uint64_t kLinksWorthReleasing = 100'000;

/// Appends to a column that stays empty for as long as it holds only the usual value.
template <class T>
void push_unusual(std::vector<T>& column, std::size_t size, T value, T usual) {
  if (column.empty() && value == usual) return;
  column.resize(size, usual);
  column.push_back(value);
}

void drop_weightless(Draft& draft) {
  for (const LinkBlock& block : draft.links) draft.report.rows += block.size();
  parallel_for(draft.links.size(), [&](std::size_t index) {
    LinkBlock& block = draft.links[index];
    if (std::ranges::find(block.weights, 0.0F) == block.weights.end()) return;
    block.keep_if([&](std::size_t link) { return block.weights[link] != 0; });
  });
  draft.report.dropped = draft.report.rows;
  for (const LinkBlock& block : draft.links) draft.report.dropped -= block.size();
}

/// Makes the spellings of a name one, spelt as it first was, and returns each name's new index.
std::vector<std::uint16_t> merge_spellings(IdIndex& names, ReadReport& report) {
  IdIndex folded;
  IdIndex merged;
  std::vector<std::uint16_t> indices;
  std::vector<std::string> respelt;
  for (const std::string& name : names.to_vector()) {
    const NodeIndex index = folded.add(name_key(name));
    if (index < merged.size()) {
      respelt.push_back(fmt::format("{} is {}", shown(name), shown(merged.ids()[index])));
    } else {
      merged.add(name);
    }
    indices.push_back(static_cast<std::uint16_t>(index));
  }
  if (respelt.empty()) return {};
  report.guesses.emplace_back(listed(respelt));
  names = std::move(merged);
  return indices;
}

void merge_spellings(Draft& draft) {
  const auto renumber = [](std::vector<std::uint16_t>& values, const std::vector<std::uint16_t>& indices) {
    if (indices.empty()) return;
    for (std::uint16_t& value : values) value = value < indices.size() ? indices[value] : value;
  };
  renumber(draft.node_types, merge_spellings(draft.type_names, draft.report));
  const std::vector<std::uint16_t> relations = merge_spellings(draft.relation_names, draft.report);
  for (LinkBlock& block : draft.links) renumber(block.relations, relations);
}

void settle_types(Draft& draft, Graph& graph) {
  if (draft.type_names.size() == 0) return;
  draft.node_types.resize(draft.ids.size(), kNoType);
  if (const auto untyped = std::ranges::count(draft.node_types, kNoType); untyped > 0) {
    std::ranges::replace(draft.node_types, kNoType, static_cast<TypeIndex>(draft.type_names.add("untyped")));
    draft.report.guesses.emplace_back(
        fmt::format("nodes without a type ({}) have the type 'untyped'", untyped));
  }
  graph.node_types.assign(draft.node_types.begin(), draft.node_types.end());
  graph.type_names = draft.type_names.to_vector();
}

/// See Graph::sides.
Array<std::uint8_t> sides_of(std::span<const LinkBlock> links, NodeIndex node_count) {
  Array<std::uint8_t> sides(node_count, kNoSide);
  for (const LinkBlock& block : links) {
    for (std::size_t end = 0; end < block.ends.size(); ++end) {
      const auto side = static_cast<std::uint8_t>(end % 2);
      if (std::exchange(sides[block.ends[end]], side) == 1 - side) return {};
    }
  }
  return links.empty() ? Array<std::uint8_t>() : sides;
}

Graph assemble(Draft draft, ReadReport& report, const Control& control) {
  Graph graph{.directed = draft.rules.directed};
  drop_weightless(draft);
  merge_spellings(draft);
  settle_types(draft, graph);
  graph.titles = titles_of(draft);
  graph.ids = draft.ids.release();
  for (PlacedFeatures& placed : draft.features)
    graph.features.push_back(by_node(std::move(placed), graph.ids));
  const std::vector<RelationIndex> back = settle_relations(draft, graph);
  if (graph.relations.empty()) graph.sides = sides_of(draft.links, graph.node_count());
  draft.report.repeats = build_arcs(std::move(draft.links), back, graph, control);
  graph.texts = split_texts(draft.texts, draft.text_nodes, graph.node_count(), control);
  report = std::move(draft.report);
  return graph;
}

}  // namespace

void LinkBlock::push_back(NodeIndex source, NodeIndex target, float weight, RelationIndex relation) {
  push_unusual(weights, size(), weight, 1.0F);
  push_unusual(relations, size(), relation, kNoRelation);
  ends.push_back(source);
  ends.push_back(target);
}

void check_id(std::string_view id) {
  if (id.empty()) throw InputError("an id is missing; fill it in or remove the row");
  if (id.size() > kMaxIdBytes) {
    throw InputError(fmt::format("the id {} has {} bytes and the limit is {}; check the delimiter and quotes",
                                 shown(id), id.size(), kMaxIdBytes));
  }
  if (id.find('\n') != std::string_view::npos) {
    throw InputError(fmt::format("the id {} holds a line break; remove it, or check the quotes", shown(id)));
  }
}

float checked_weight(double weight, const LinkRules& rules) {
  if (!std::isfinite(weight)) {
    throw InputError(fmt::format("the weight is {}; give a finite number or remove the row", weight));
  }
  if (weight == 0 || (rules.min_weight && weight < *rules.min_weight)) return 0;
  if (weight < 0) {
    throw InputError(compose("the weight {} is negative; rescale the weights, or drop such links with {}",
                             weight, mention("min_weight", 0)));
  }
  if (weight < std::numeric_limits<float>::min() || weight > std::numeric_limits<float>::max()) {
    throw InputError(fmt::format("the weight {} is outside 1.2e-38 to 3.4e38; rescale the weights", weight));
  }
  return static_cast<float>(weight);
}

NodeIndex Draft::add_node(std::string_view id) {
  check_id(id);
  return ids.add(id);
}

void Draft::set_type(NodeIndex node, std::string_view type) {
  if (type.empty()) return;
  const NodeIndex index = type_names.add(type);
  if (index >= kMaxTypes) {
    throw InputError(fmt::format("there are more than {} node types; check the type column", kMaxTypes));
  }
  if (node >= node_types.size()) node_types.resize(node + std::size_t{1}, kNoType);
  if (node_types[node] != kNoType && node_types[node] != index &&
      name_key(type_names.ids()[node_types[node]]) != name_key(type)) {
    throw InputError(fmt::format("the node {} has the types {} and {}; give different things different ids",
                                 shown(ids.ids()[node]), shown(type_names.ids()[node_types[node]]),
                                 shown(type)));
  }
  node_types[node] = static_cast<TypeIndex>(index);
}

void Draft::add_text(NodeIndex node, std::string_view text) {
  if (text.empty()) return;
  if (text.size() > kMaxTextBytes) {
    throw InputError(fmt::format("the text of {} has {} bytes and the limit is {}; shorten it",
                                 shown(ids.ids()[node]), text.size(), kMaxTextBytes));
  }
  texts.push_back(text);
  text_nodes.push_back(node);
}

void Draft::add_title(NodeIndex node, std::string_view title) {
  if (title.empty()) return;
  titles.push_back(title);
  title_nodes.push_back(node);
}

RelationIndex add_relation(IdIndex& relation_names, std::string_view name) {
  if (name.empty()) return kNoRelation;
  const NodeIndex index = relation_names.add(name);
  if (index >= kMaxRelations) {
    throw InputError(fmt::format("there are more than {} relations; check the columns", kMaxRelations));
  }
  return static_cast<RelationIndex>(index);
}

void Draft::add_link(NodeIndex source, NodeIndex target, double weight, std::string_view relation) {
  if (links.empty() || links.back().size() >= kDraftedLinksInBlock) links.emplace_back();
  links.back().push_back(source, target, checked_weight(weight, rules),
                         add_relation(relation_names, relation));
}

Graph finish(Draft draft, ReadReport& report, const Control& control) {
  Graph graph;
  with_threads(control, [&] { graph = assemble(std::move(draft), report, control); });
  if (report.rows >= kLinksWorthReleasing) release_free_memory();
  return graph;
}

Network finish(Draft draft, const Control& control) {
  Network network;
  network.graph = marked_if_valid(finish(std::move(draft), network.report, control), control);
  return network;
}

}  // namespace amble
