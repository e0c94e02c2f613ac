#include "amble/export.h"

#include "amble/error.h"
#include "amble/files.h"
#include "amble/predict.h"
#include "base/compose.h"
#include "base/threads.h"
#include "io/model/save.h"
#include "predict/fit.h"
#include "predict/link_model.h"
#include "store/index.h"

namespace amble {
namespace {

StringList types_of(const Graph& graph) {
  if (graph.node_types.empty() && graph.sides.empty())
    throw InputError(compose("the nodes have no types; leave out {}", mention("types", true)));
  StringList types;
  for (const TypeIndex type : graph.node_types) types.push_back(graph.type_names[type]);
  for (const std::uint8_t side : graph.sides)
    types.push_back(side == kNoSide ? "" : side == 0 ? "source" : "target");
  return types;
}

/// With a column of these, one for each node, unless there are none.
void save_with_types(const Model& model, const StringList& types, const std::filesystem::path& path,
                     const Control& control) {
  with_threads(control, [&] {
    check_model(model, control);
    check_ids(path, model.graph->ids);
    ModelRows rows = ModelRows::of(model);
    if (kept_by(path) == Keep::kEverything && is_worth_indexing(*model.graph, rows.vectors))
      rows.add_index = index_of(*model.graph, rows.vectors, evidence_of(*model.graph, control));
    save_rows(model, rows, path, control, types);
  });
}

}  // namespace

std::vector<Option> options_of(ExportOptions& options) {
  return {
      {options.side,
       "side",
       "target: the model's own vectors; query: those whose dot products with them rank a node's links",
       {.choices = {"target", "query"}}},
      {options.relation, "relation", "The relation that the queries ask for; R^-1 asks R from its far end"},
      {options.types, "types", "Add a column with each node's type to a .csv, .tsv or .parquet file"}};
}

Model query_vectors(const Model& model, std::string_view relation) {
  const std::optional<LinkModel> links = LinkModel::of(model);
  if (!links) {
    throw InputError(
        compose("only a .amble model that was trained with {} has a query side", mention("task", "links")));
  }
  const Query query = query_of(*model.graph, kNoNode, relation);
  if (query.relation == kNoRelation && links->needs_relation())
    throw InputError(compose("each relation has its own queries; give {}", mention("relation")));
  Model queries = {.graph = model.graph,
                   .vectors = Matrix(model.vectors.rows(), model.vectors.columns()),
                   .metadata = model.metadata};
  for (NodeIndex node = 0; node < model.vectors.rows(); ++node)
    links->query(node, query.relation, query.incoming, queries.vectors.row(node));
  return queries;
}

Exported exported(const Model& model, const ExportOptions& options) {
  Exported result;
  if (checked(options).side == "query") {
    result.queries = query_vectors(model, options.relation.value_or(""));
  } else if (options.relation) {
    throw InputError(compose("all relations have the same targets; add {}, or leave out {}",
                             mention("side", "query"), mention("relation")));
  }
  if (options.types) result.types = types_of(*model.graph);
  return result;
}

void export_vectors(const Model& model, const std::filesystem::path& path, const ExportOptions& options,
                    const Control& control) {
  const auto [queries, types] = exported(model, options);
  save_with_types(queries ? *queries : model, types, path, control);
}

void save(const Model& model, const std::filesystem::path& path, const Control& control) {
  save_with_types(model, {}, path, control);
}

}  // namespace amble
