#include "io/model/model_parts.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "base/threads.h"

namespace amble {
namespace {

constexpr const char* kArrayPrefix = "arrays/";
constexpr std::size_t kNodesPerTask = 16384;

bool all_below(const auto& values, std::size_t bound) {
  return values.empty() || std::ranges::max(values) < bound;
}

bool all_utf8(const StringList& strings) {
  for (std::size_t index = 0; index < strings.size(); ++index) {
    if (!is_utf8(strings[index])) return false;
  }
  return true;
}

bool arcs_are_sorted_and_paired(const Graph& graph) {
  std::atomic<bool> sorted = true;
  // Each arc adds its hash and subtracts that of its reverse, so the sum is 0 if every arc has one. Looking
  // the reverses up would cost a cache miss an arc.
  std::atomic<std::uint64_t> balance = 0;
  parallel_blocks(graph.node_count(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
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
  return sorted && (graph.directed || balance == 0);
}

/// The first part that breaks an invariant of Graph, or nothing. Each test relies on those before it.
std::string_view broken_part(const Graph& graph) {
  const std::size_t nodes = graph.ids.size();
  const std::size_t arcs = graph.targets.size();
  if (nodes >= kNoNode || !all_utf8(graph.ids)) return "ids";
  if (graph.offsets.size() != nodes + 1 || !are_offsets(graph.offsets, arcs)) return "offsets";
  if (!all_below(graph.targets, nodes)) return "targets";
  const auto is_weight = [](float weight) { return weight > 0 && std::isfinite(weight); };
  if (!graph.weights.empty() && graph.weights.size() != arcs) return "weights";
  if (!std::ranges::all_of(graph.weights, is_weight)) return "weights";
  if (graph.node_types.size() != (graph.type_names.empty() ? 0 : nodes)) return "node types";
  if (!all_below(graph.node_types, graph.type_names.size())) return "node types";
  if (graph.arc_relations.size() != (graph.relations.empty() ? 0 : arcs)) return "relations";
  if (!all_below(graph.arc_relations, graph.relations.size())) return "relations";
  const auto has_valid_inverse = [&](const Relation& relation) {
    return relation.inverse < graph.relations.size() || (graph.directed && relation.inverse == kNoRelation);
  };
  if (!std::ranges::all_of(graph.relations, has_valid_inverse)) return "relations";
  const Texts& texts = graph.texts;
  if (!texts.offsets.empty() || !texts.empty()) {
    if (texts.offsets.size() != nodes + 1 || !are_offsets(texts.offsets, texts.words.size())) return "texts";
  }
  if (!all_below(texts.words, texts.vocabulary.size()) || !all_utf8(texts.vocabulary)) return "texts";
  return arcs_are_sorted_and_paired(graph) ? "" : "links";
}

}  // namespace

Schema Schema::of(const Graph& graph) {
  Schema schema;
  schema.directed.push_back(graph.directed ? 1 : 0);
  for (const std::string& name : graph.type_names) schema.type_names.push_back(name);
  for (const Relation& relation : graph.relations) {
    schema.relation_names.push_back(relation.name);
    schema.inverses.push_back(relation.inverse);
    schema.added.push_back(relation.added ? 1 : 0);
  }
  return schema;
}

Graph read_graph_tensors(const TensorReader& reader) {
  const auto read = [&](const std::string& name, auto& tensor) { reader.read(name, tensor); };
  Schema schema;
  schema.for_each_array(read);
  const std::size_t relations = schema.relation_names.size();
  if (schema.directed.size() != 1 || schema.inverses.size() != relations ||
      schema.added.size() != relations || relations > kNoRelation ||
      schema.type_names.size() > std::size_t{1} << 16U || !all_utf8(schema.type_names) ||
      !all_utf8(schema.relation_names)) {
    throw reader.damaged("its graph has invalid types or relations");
  }
  Graph graph;
  graph.directed = schema.directed[0] != 0;
  for (std::size_t type = 0; type < schema.type_names.size(); ++type) {
    graph.type_names.emplace_back(schema.type_names[type]);
  }
  for (std::size_t index = 0; index < relations; ++index) {
    graph.relations.push_back(
        {std::string(schema.relation_names[index]), schema.inverses[index], schema.added[index] != 0});
  }
  for_each_array(graph, read);
  if (const std::string part(broken_part(graph)); !part.empty()) {
    throw reader.damaged("its graph has invalid " + part);
  }
  return graph;
}

void add_parameters(TensorWriter& writer, const TableSources& tables, const NamedArrays& arrays) {
  for (const auto& [name, table] : tables) writer.add(kTablePrefix + name, table);
  for (const auto& [name, array] : arrays) writer.add(kArrayPrefix + name, array);
}

NamedArrays read_arrays(const TensorReader& reader) {
  NamedArrays arrays;
  for (const std::string& name : reader.names_under(kArrayPrefix))
    reader.read(kArrayPrefix + name, arrays[name]);
  return arrays;
}

Parameters read_parameters(const TensorReader& reader) {
  Parameters parameters = {.arrays = read_arrays(reader)};
  for (const std::string& name : reader.names_under(kTablePrefix)) {
    reader.read(kTablePrefix + name, parameters.tables[name]);
  }
  return parameters;
}

Parameters read_relation_matrices(const TensorReader& reader) {
  const std::vector<std::string> names = reader.names_under(kTablePrefix);
  const std::array<std::string, 2> wanted = {kDiscriminatorTable, kRelationTable};
  Parameters parameters;
  if (std::ranges::any_of(wanted,
                          [&](const std::string& name) { return std::ranges::count(names, name) == 0; })) {
    return parameters;
  }
  for (const std::string& name : wanted) reader.read(kTablePrefix + name, parameters.tables[name]);
  return parameters;
}

StringList flattened(const Metadata& metadata) {
  StringList strings;
  for (const auto& [key, value] : metadata) {
    strings.push_back(key);
    strings.push_back(value);
  }
  return strings;
}

Metadata read_metadata(const TensorReader& reader) {
  StringList strings;
  reader.read(kMetadataTensor, strings);
  if (strings.size() % 2 != 0) throw reader.damaged("its metadata has a key without a value");
  Metadata metadata;
  for (std::size_t index = 0; index < strings.size(); index += 2) {
    metadata.emplace(strings[index], strings[index + 1]);
  }
  return metadata;
}

}  // namespace amble
