#include "serve/relation_names.h"

#include <algorithm>

#include "amble/error.h"
#include "graph/names.h"

namespace amble {
namespace {

/// What a relation is called in a graph that has none.
constexpr std::string_view kUnnamed = "link";

std::optional<Query> query_named(const Graph& graph, std::string_view name) {
  try {
    return query_of(graph, kNoNode, name);
  } catch (const InputError&) {
    return name == inverse_name(kUnnamed) ? std::optional(Query{.incoming = true}) : std::nullopt;
  }
}

}  // namespace

std::string relation_name(const Graph& graph, RelationIndex relation, bool incoming) {
  if (relation == kNoRelation) return incoming && graph.directed ? inverse_name(kUnnamed) : "";
  const std::string& name = graph.relations[relation].name;
  if (!incoming) return name;
  const bool is_inverse = graph.relations[relation].added && name.ends_with(kInverseMark);
  return is_inverse ? name.substr(0, name.size() - kInverseMark.size()) : inverse_name(name);
}

bool names_relations(const Graph& graph, std::span<const Query> queries, const PredictOptions& options) {
  return !graph.relations.empty() ||
         (graph.directed && (options.incoming || std::ranges::any_of(queries, &Query::incoming)));
}

const std::optional<Query>& RelationNames::find(std::string_view name) {
  const auto [entry, is_new] = found_.try_emplace(std::string(name));
  if (is_new) entry->second = query_named(graph_, name);
  return entry->second;
}

}  // namespace amble
