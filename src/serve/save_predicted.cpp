#include <algorithm>

#include "amble/error.h"
#include "amble/queries.h"
#include "model/result_table.h"

namespace amble {
namespace {

/// A table with a row for each likely link, whose source is always the node that asked.
class LinkTable {
 public:
  LinkTable(const Graph& graph, bool has_relations, bool explained, const std::filesystem::path& path)
      : graph_(graph), has_relations_(has_relations), explained_(explained), file_(path, header()) {}

  /// `source_of` gives the node that asked for each list, or kNoNode.
  void append(absl::FunctionRef<NodeIndex(std::size_t)> source_of,
              std::span<const std::vector<LikelyLink>> lists, const Control& control) {
    const std::size_t rows_each = lists.empty() ? 1 : std::max<std::size_t>(lists[0].size(), 10);
    file_.append(lists.size(), rows_each, control, [&](std::size_t list, ResultRows& rows) {
      for (const LikelyLink& link : lists[list]) add_row(source_of(list), link, rows);
    });
  }

  void commit(const Control& control) { file_.commit(control); }

 private:
  std::vector<std::string_view> header() const {
    std::vector<std::string_view> names = {"source", "target", "score"};
    if (has_relations_) names.emplace_back("relation");
    if (!graph_.titles.empty()) names.emplace_back("title");
    if (explained_) names.emplace_back("because");
    return names;
  }

  void add_row(NodeIndex source, const LikelyLink& link, ResultRows& rows) const {
    rows.start(source == kNoNode ? "" : graph_.ids[source]);
    rows.add(graph_.ids[link.target]);
    rows.add(link.score);
    if (has_relations_) rows.add(relation_name(graph_, link.relation, link.incoming));
    if (!graph_.titles.empty()) rows.add(graph_.titles[link.target]);
    if (explained_) {
      std::string ids;
      for (const NodeIndex node : link.because) ids.append(ids.empty() ? "" : "; ").append(graph_.ids[node]);
      rows.add(ids);
    }
    rows.end();
  }

  const Graph& graph_;
  bool has_relations_;
  bool explained_;
  ResultFile file_;
};

}  // namespace

std::uint64_t save_predicted(const Predictor& predictor, const Graph& graph, std::span<const Query> queries,
                             const std::filesystem::path& path, const PredictOptions& options,
                             const Candidates& candidates, const Control& control) {
  // A bad option is refused before a pipe gets the header.
  predictor.predict({}, options, candidates, control);
  LinkTable table(graph, names_relations(graph, queries, options), options.explain, path);
  std::uint64_t rows = 0;
  predict_in_batches(predictor, queries, options, candidates, control, [&](std::size_t first, auto answers) {
    table.append([&](std::size_t list) { return queries[first + list].source; }, answers, control);
    for (const std::vector<LikelyLink>& links : answers) rows += links.size();
  });
  table.commit(control);
  return rows;
}

void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<LikelyLink>> found, const std::filesystem::path& path,
                  const Control& control) {
  if (nodes.size() != found.size()) throw InputError("a ranking needs one list for each node");
  bool incoming = false;
  bool explained = false;
  for (const std::vector<LikelyLink>& links : found) {
    for (const LikelyLink& link : links) {
      incoming = incoming || link.incoming;
      explained = explained || !link.because.empty();
    }
  }
  LinkTable table(graph, names_relations(graph, {}, {.incoming = incoming}), explained, path);
  table.append([&](std::size_t list) { return nodes[list]; }, found, control);
  table.commit(control);
}

}  // namespace amble
