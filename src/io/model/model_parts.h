#pragma once

#include "amble/graph.h"
#include "amble/model.h"
#include "io/model/tensor_writer.h"

// How the parts of a model become tensors, for model files and checkpoints alike.

namespace amble {

/// Calls `visit(name, tensor)` for each of a graph's arrays: the one list behind writing, reading and
/// fingerprint(). Sides, titles and features came with version 2 of the format.
template <class MaybeConstGraph>
void for_each_array(MaybeConstGraph& graph, const auto& visit, int version = kFormatVersion) {
  visit("graph.ids", graph.ids);
  visit("graph.offsets", graph.offsets);
  visit("graph.targets", graph.targets);
  visit("graph.weights", graph.weights);
  visit("graph.node_types", graph.node_types);
  visit("graph.arc_relations", graph.arc_relations);
  visit("graph.texts.vocabulary", graph.texts.vocabulary);
  visit("graph.texts.offsets", graph.texts.offsets);
  visit("graph.texts.words", graph.texts.words);
  if (version < 2) return;
  visit("graph.sides", graph.sides);
  visit("graph.titles", graph.titles);
  for (std::size_t index = 0; index < graph.features.size(); ++index) {
    const std::string prefix = "graph.features." + std::to_string(index);
    auto& features = graph.features[index];
    visit(prefix + ".columns", features.columns);
    visit(prefix + ".held", features.held);
    visit(prefix + ".offsets", features.offsets);
    visit(prefix + ".indices", features.indices);
    visit(prefix + ".values", features.values);
  }
}

/// The rest of a graph, as arrays.
struct Schema {
  std::vector<std::uint8_t> directed;
  StringList type_names;
  StringList relation_names;
  std::vector<RelationIndex> inverses;
  std::vector<std::uint8_t> added;
  /// One for each source of features.
  StringList text_models;

  static Schema of(const Graph& graph);
  void for_each_array(const auto& visit, int version = kFormatVersion) {
    visit("graph.directed", directed);
    visit("graph.type_names", type_names);
    visit("graph.relations.names", relation_names);
    visit("graph.relations.inverse", inverses);
    visit("graph.relations.added", added);
    if (version >= 2) visit("graph.features.text_models", text_models);
  }
};

/// Throws InputError unless the graph keeps the invariants that Graph states.
Graph read_graph_tensors(const TensorReader& reader);
/// The same with only what names the nodes and their links: no arcs, texts or features.
Graph read_graph_outline(const TensorReader& reader);

using TableSources = std::map<std::string, RowSource>;
using NamedArrays = decltype(Parameters::arrays);

/// What the names of all of the link predictor's tables start with. None has a row for each node.
inline constexpr std::string_view kPredictorPrefix = "predictor.";

/// What comes before a table's name in its tensor's.
inline constexpr const char* kTablePrefix = "tables/";

void add_parameters(TensorWriter& writer, const TableSources& tables, const NamedArrays& arrays);
NamedArrays read_arrays(const TensorReader& reader);
Parameters read_parameters(const TensorReader& reader);
/// The predictor's tables, and kRelationTable and kDiscriminatorTable if the file has both.
Parameters read_link_tables(const TensorReader& reader);
Parameters read_predictor_tables(const TensorReader& reader);

/// Keys and values in turn. As a tensor they escape the header's limits of size and encoding.
StringList flattened(const Metadata& metadata);
Metadata read_metadata(const TensorReader& reader);
inline constexpr const char* kMetadataTensor = "metadata";

}  // namespace amble
