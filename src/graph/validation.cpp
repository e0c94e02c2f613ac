#include "graph/validation.h"

#include <fmt/format.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "amble/error.h"
#include "base/random.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/id_index.h"
#include "io/stream/bytes.h"

namespace amble {
namespace {

constexpr std::size_t kItemsPerTask = 16384;

/// As the deleter of a pointer, it marks the graph that it keeps alive.
struct ValidMark {
  std::shared_ptr<const Graph> graph;
  void operator()(const Graph* /*own*/) { graph.reset(); }
};

bool holds_for_each(std::size_t count, const auto& holds) {
  std::atomic<bool> all = true;
  parallel_blocks(count, kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    // Counted without an early exit, so that the loop is vectorised.
    unsigned failures = 0;
    for (std::size_t index = begin; index < end; ++index) failures += holds(index) ? 0 : 1;
    if (failures > 0) all = false;
  });
  return all;
}

bool all_below(const auto& values, std::size_t bound) {
  return holds_for_each(values.size(), [&](std::size_t index) { return values[index] < bound; });
}

// Each string is UTF-8 if all of them together are, and none starts within a character.
bool are_texts(const StringList& strings) {
  if (!are_offsets(strings.offsets, strings.bytes.size())) return false;
  const std::string_view bytes = bytes_of(strings.bytes);
  std::atomic<bool> all = true;
  parallel_blocks(strings.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    const auto starts = std::span(strings.offsets).subspan(begin, end - begin);
    const auto splits = [&](std::uint64_t start) {
      return start < bytes.size() && U8_IS_TRAIL(bytes[start]);
    };
    if (!is_utf8(bytes.substr(starts[0], strings.offsets[end] - starts[0])) ||
        std::ranges::any_of(starts, splits)) {
      all = false;
    }
  });
  return all;
}

bool weights_are_valid(const Graph& graph) {
  const Array<float>& weights = graph.weights;
  return (weights.empty() || weights.size() == graph.arc_count()) &&
         holds_for_each(weights.size(), [&](std::size_t arc) {
           return weights[arc] > 0 && weights[arc] <= std::numeric_limits<float>::max();
         });
}

bool types_are_valid(const Graph& graph) {
  return graph.type_names.size() <= std::size_t{std::numeric_limits<TypeIndex>::max()} + 1 &&
         std::ranges::all_of(graph.type_names, is_utf8) &&
         graph.node_types.size() == (graph.type_names.empty() ? 0 : graph.node_count()) &&
         all_below(graph.node_types, graph.type_names.size());
}

bool relations_are_valid(const Graph& graph) {
  const auto is_valid = [&](const Relation& relation) {
    return is_utf8(relation.name) &&
           (relation.inverse < graph.relations.size() || (graph.directed && relation.inverse == kNoRelation));
  };
  return graph.relations.size() <= kNoRelation && std::ranges::all_of(graph.relations, is_valid) &&
         graph.arc_relations.size() == (graph.relations.empty() ? 0 : graph.arc_count()) &&
         all_below(graph.arc_relations, graph.relations.size());
}

bool texts_are_valid(const Graph& graph) {
  const Texts& texts = graph.texts;
  const bool spans_fit = texts.offsets.empty() ? texts.empty()
                                               : texts.offsets.size() == graph.offsets.size() &&
                                                     are_offsets(texts.offsets, texts.words.size());
  return spans_fit && are_texts(texts.vocabulary) && all_below(texts.words, texts.vocabulary.size());
}

bool features_are_valid(const Features& features, std::size_t nodes) {
  const auto is_valid_row = [&](std::size_t node) {
    const std::uint64_t begin = features.offsets[node];
    const auto row = std::span(features.indices).subspan(begin, features.offsets[node + 1] - begin);
    return (features.held[node] == 1 || (features.held[node] == 0 && row.empty())) &&
           std::ranges::adjacent_find(row, std::greater_equal()) == row.end();
  };
  const Array<float>& values = features.values;
  return are_texts(features.columns) && is_utf8(features.text_model) && features.held.size() == nodes &&
         features.offsets.size() == nodes + 1 && are_offsets(features.offsets, values.size()) &&
         features.indices.size() == values.size() && all_below(features.indices, features.columns.size()) &&
         holds_for_each(values.size(),
                        [&](std::size_t at) { return values[at] != 0 && !std::isinf(values[at]); }) &&
         holds_for_each(nodes, is_valid_row);
}

std::string_view broken_arc_rule(const Graph& graph) {
  std::atomic<bool> sorted = true;
  // Each arc adds its hash and subtracts that of its reverse, so the sum is 0 if every arc has one. Looking
  // the reverses up would cost a cache miss an arc.
  std::atomic<std::uint64_t> balance = 0;
  parallel_blocks(graph.node_count(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::uint64_t node = begin; node < end; ++node) {
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
        const std::uint64_t target = graph.targets[arc];
        const bool first = arc == graph.offsets[node];
        if (first || graph.targets[arc - 1] < target) {
          sum += Random::mix(node << 32U | target) - Random::mix(target << 32U | node);
        } else if (graph.targets[arc - 1] > target || graph.relation(arc - 1) >= graph.relation(arc)) {
          sorted = false;
        }
      }
    }
    balance += sum;
  });
  if (!sorted) return "a node's links must be sorted by target and then relation, without repeats";
  return graph.directed || balance == 0 ? "" : "undirected links must be stored both ways";
}

// Each test relies on those before it.
std::string_view broken_array_rule(const Graph& graph) {
  const std::size_t nodes = graph.ids.size();
  if (nodes >= kNoNode || !are_texts(graph.ids)) return "ids must be UTF-8 texts, fewer than 2^32 - 1";
  if (graph.offsets.size() != nodes + 1 || !are_offsets(graph.offsets, graph.arc_count()))
    return "offsets must rise from 0 to the number of targets, with one more of them than of ids";
  if (!all_below(graph.targets, nodes)) return "targets must be below the number of ids";
  if (!weights_are_valid(graph)) return "weights must be positive and finite, one for each target or none";
  if (!types_are_valid(graph))
    return "node types must be indices of UTF-8 type names, one for each id or none";
  if (!relations_are_valid(graph))
    return "relations must have UTF-8 names and, unless directed, inverses; each target has one or none does";
  if (!graph.sides.empty() && (graph.sides.size() != nodes || !all_below(graph.sides, kNoSide + 1)))
    return "sides must be 0, 1 or kNoSide, one for each id or none";
  if (!texts_are_valid(graph)) return "texts must be indices of a UTF-8 vocabulary, with offsets for each id";
  if (!are_texts(graph.titles) || (!graph.titles.empty() && graph.titles.size() != nodes))
    return "titles must be UTF-8 texts, one for each id or none";
  for (const Features& features : graph.features) {
    if (!features_are_valid(features, nodes))
      return "features must have a row for each id, with rising columns and no value that is 0 or infinite";
  }
  return "";
}

}  // namespace

bool are_offsets(std::span<const std::uint64_t> offsets, std::uint64_t total) {
  return !offsets.empty() && offsets.front() == 0 && offsets.back() == total &&
         holds_for_each(offsets.size() - 1, [&](std::size_t at) { return offsets[at] <= offsets[at + 1]; });
}

std::string_view broken_rule(const Graph& graph) {
  const std::string_view rule = broken_array_rule(graph);
  return rule.empty() ? broken_arc_rule(graph) : rule;
}

std::shared_ptr<const Graph> known_valid(std::shared_ptr<const Graph> graph) {
  const Graph* own = graph.get();
  return {own, ValidMark{std::move(graph)}};
}

std::shared_ptr<const Graph> marked_if_valid(Graph built, const Control& control) {
  const auto graph = std::make_shared<const Graph>(std::move(built));
  bool valid = false;
  with_threads(control, [&] {
    valid = broken_array_rule(*graph).empty() &&
            holds_for_each(graph->ids.size(), [&](std::size_t node) { return !graph->ids[node].empty(); });
  });
  return valid ? known_valid(graph) : graph;
}

void validate_once(const std::shared_ptr<const Graph>& graph, const Control& control) {
  const ValidMark* mark = std::get_deleter<ValidMark>(graph);
  if (mark == nullptr || mark->graph != graph) validate(*graph, control);
}

void validate(const Graph& graph, const Control& control) {
  with_threads(control, [&] {
    if (const std::string_view rule = broken_rule(graph); !rule.empty())
      throw InputError(fmt::format("the graph is not valid: {}. GraphBuilder makes one that is.", rule));
    const std::vector<NodeIndex> firsts = IdIndex().add_all(graph.ids);
    for (NodeIndex node = 0; node < graph.node_count(); ++node) {
      if (firsts[node] == node && !graph.ids[node].empty()) continue;
      throw InputError(fmt::format("the graph is not valid: the id of node {}, {}, is empty or repeated",
                                   node, shown(graph.ids[node])));
    }
  });
}

}  // namespace amble
