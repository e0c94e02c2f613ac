#include <algorithm>

#include "amble/error.h"
#include "amble/files.h"
#include "amble/search.h"
#include "model/result_table.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

/// Each row has the asking node, and then what `add_cells` adds for an item.
template <class Item>
void write(const Graph& graph, std::span<const NodeIndex> nodes, std::span<const std::vector<Item>> found,
           std::span<const std::string_view> header, const fs::path& path, const Control& control,
           const auto& add_cells) {
  if (nodes.size() != found.size()) throw InputError("a ranking needs one list for each node");
  const std::size_t rows_each = found.empty() ? 1 : std::max<std::size_t>(found[0].size(), 10);
  save_results(path, header, nodes.size(), rows_each, control, [&](std::size_t query, ResultRows& rows) {
    for (const Item& item : found[query]) {
      rows.start(graph.ids[nodes[query]]);
      add_cells(item, rows);
      rows.end();
    }
  });
}

}  // namespace

void check_save_ranking(const fs::path& path, std::span<const fs::path> inputs) {
  check_output(path, inputs);
  result_delimiter(path);
}

void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<Neighbour>> found, const fs::path& path,
                  const Control& control) {
  std::vector<std::string_view> header = {"node", "neighbour", "score"};
  if (!graph.type_names.empty()) header.emplace_back("type");
  if (!graph.titles.empty()) header.emplace_back("title");
  write(graph, nodes, found, header, path, control, [&](const Neighbour& near, ResultRows& rows) {
    rows.add(graph.ids[near.node]);
    rows.add(near.score);
    if (!graph.type_names.empty()) rows.add(graph.type_names[graph.type(near.node)]);
    if (!graph.titles.empty()) rows.add(graph.titles[near.node]);
  });
}

void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<LikelyLink>> found, const fs::path& path,
                  const Control& control) {
  std::vector<std::string_view> header = {"source", "target", "score"};
  if (!graph.relations.empty()) header.emplace_back("relation");
  write(graph, nodes, found, header, path, control, [&](const LikelyLink& link, ResultRows& rows) {
    rows.add(graph.ids[link.target]);
    rows.add(link.score);
    if (!graph.relations.empty())
      rows.add(link.relation == kNoRelation ? "" : graph.relations[link.relation].name);
  });
}

}  // namespace amble
