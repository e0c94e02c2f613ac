#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <tuple>

#include "amble/queries.h"
#include "serve/id_table.h"
#include "serve/relation_names.h"
#include "serve/unknown_names.h"

namespace amble {
namespace {

std::vector<NodeIndex> listed_nodes(const NodeFinder& finder, const IdTable& table, std::string_view type,
                                    const Control& control) {
  std::vector<std::string> names;
  const std::size_t column = table.id_column(End::kTarget);
  if (table.rows() == 1 && !table.has_header()) {  // A list on one line
    for (std::size_t at = 0; at < table.width(); ++at) names.emplace_back(table.cell(0, at));
  } else {
    for (std::size_t row = 0; row < table.rows(); ++row) names.emplace_back(table.cell(row, column));
  }
  std::erase_if(names, [&](const std::string& name) { return name.empty() || name == table.header(column); });
  return finder.find_all(names, table.type_in(column, type), table.name(), control);
}

std::vector<Link> listed_pairs(const NodeFinder& finder, const IdTable& table, Ends ends,
                               const Control& control) {
  const std::string_view source_type = table.type_in(ends.source, finder.type_at(End::kSource));
  const std::string_view target_type = table.type_in(ends.target, finder.type_at(End::kTarget));
  std::vector<Link> pairs;
  UnknownNames unknown(finder.graph(), table.name());
  bool any_known = false;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view source = table.cell(row, ends.source);
    const std::string_view target = table.cell(row, ends.target);
    if (source.empty() || target.empty()) continue;
    const Link pair = {finder.find(source, source_type), finder.find(target, target_type)};
    const bool has_source = unknown.check(pair.source, source);
    const bool has_target = unknown.check(pair.target, target);
    any_known = any_known || has_source || has_target;
    if (has_source && has_target) pairs.push_back(pair);
  }
  unknown.report(any_known, "left out", control);
  return pairs;
}

}  // namespace

std::vector<Query> read_queries(const NodeFinder& finder, const Input& table, const ReadOptions& options,
                                const Control& control) {
  const Graph& graph = finder.graph();
  const IdTable rows(finder, table, options, control);
  RelationNames relations(graph);
  const std::size_t sources = rows.id_column(End::kSource);
  const std::optional<std::size_t> named = rows.relation_column(sources, relations);
  const std::string_view own_type = rows.type_in(sources, {});
  std::vector<Query> queries;
  absl::flat_hash_set<std::tuple<NodeIndex, RelationIndex, bool>> seen;
  UnknownNames unknown(graph, rows.name());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    const std::string_view source = rows.cell(row, sources);
    if (source.empty()) continue;
    const std::string_view relation = named ? rows.cell(row, *named) : "";
    std::optional<Query> query = relations.find(relation);
    if (!query) {
      unknown.add_relation(relation);
      continue;
    }
    const bool added = query->relation != kNoRelation && graph.relations[query->relation].added;
    const End end = query->incoming != added ? End::kTarget : End::kSource;
    // "source" is whoever asks, even in a model whose types are called source and target.
    const bool by_end = own_type.empty() || plain_name(rows.header(sources)) == "source";
    query->source = finder.find(source, by_end ? finder.type_at(end) : own_type);
    if (!unknown.check(query->source, source)) continue;
    if (seen.emplace(query->source, query->relation, query->incoming).second) queries.push_back(*query);
  }
  unknown.report(!queries.empty(), "left out", control);
  return queries;
}

void read_among(const NodeFinder& finder, const Input& list, std::string_view type, Candidates& candidates,
                const ReadOptions& options, const Control& control) {
  candidates.among = listed_nodes(finder, IdTable(finder, list, options, control), type, control);
}

void read_excluded(const NodeFinder& finder, const Input& list, std::string_view type, Candidates& candidates,
                   const ReadOptions& options, const Control& control) {
  const IdTable table(finder, list, options, control);
  const bool one_line = table.rows() == 1 && !table.has_header() && table.width() > 2;
  const std::optional<Ends> ends = one_line ? std::nullopt : table.pair_columns();
  if (!ends) {
    std::ranges::copy(listed_nodes(finder, table, type, control), std::back_inserter(candidates.excluded));
    return;
  }
  for (const Link& pair : listed_pairs(finder, table, *ends, control)) {
    candidates.excluded_pairs.push_back(pair);
    if (!finder.graph().directed) candidates.excluded_pairs.push_back({pair.target, pair.source});
  }
}

}  // namespace amble
