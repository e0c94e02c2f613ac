#include "io/model/model_parts.h"

#include <algorithm>

#include <utility>

#include "graph/kinds.h"
#include "graph/validation.h"

namespace amble {
namespace {

constexpr const char* kArrayPrefix = "arrays/";

/// A graph without nodes yet.
Graph read_schema(const TensorReader& reader) {
  const auto read = [&](const std::string& name, auto& tensor) { reader.read(name, tensor); };
  Schema schema;
  schema.for_each_array(read, reader.version());
  const std::size_t relations = schema.relation_names.size();
  if (schema.directed.size() != 1 || schema.inverses.size() != relations ||
      schema.added.size() != relations) {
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
  for (std::size_t index = 0; index < schema.text_models.size(); ++index)
    graph.features.push_back({.text_model = std::string(schema.text_models[index])});
  return graph;
}

void check_rules(const Graph& graph, const TensorReader& reader) {
  if (const std::string rule(broken_rule(graph)); !rule.empty())
    throw reader.damaged("in its graph, " + rule);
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
  for (const Features& features : graph.features) schema.text_models.push_back(features.text_model);
  return schema;
}

Graph read_graph_tensors(const TensorReader& reader) {
  Graph graph = read_schema(reader);
  const auto read = [&](const std::string& name, auto& tensor) { reader.read(name, tensor); };
  for_each_array(graph, read, reader.version());
  check_rules(graph, reader);
  if (reader.version() < 2 && graph.relations.empty()) graph.sides = sides_by_colouring(graph);
  return graph;
}

Graph read_graph_outline(const TensorReader& reader) {
  Graph graph = read_schema(reader);
  graph.features.clear();
  const auto read_if_named = [&](const std::string& name, auto& tensor) {
    const void* part = &tensor;
    if (part == &graph.ids || part == &graph.titles || part == &graph.node_types) reader.read(name, tensor);
  };
  for_each_array(graph, read_if_named, reader.version());
  graph.offsets.resize(graph.ids.size() + 1);
  check_rules(graph, reader);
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

Parameters read_predictor_tables(const TensorReader& reader) {
  Parameters parameters;
  for (const std::string& name : reader.names_under(kTablePrefix)) {
    if (name.starts_with(kPredictorPrefix)) reader.read(kTablePrefix + name, parameters.tables[name]);
  }
  return parameters;
}

Parameters read_link_tables(const TensorReader& reader) {
  Parameters parameters = read_predictor_tables(reader);
  const std::vector<std::string> names = reader.names_under(kTablePrefix);
  if (std::ranges::count(names, kDiscriminatorTable) + std::ranges::count(names, kRelationTable) < 2)
    return parameters;
  for (const std::string name : {kDiscriminatorTable, kRelationTable})
    reader.read(kTablePrefix + name, parameters.tables[name]);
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
