#include <algorithm>

#include "amble/error.h"
#include "amble/files.h"
#include "amble/search.h"
#include "model/result_table.h"

namespace amble {

void check_save_ranking(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs) {
  check_output(path, inputs);
  result_delimiter(path);
}

void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<Neighbour>> found, const std::filesystem::path& path,
                  const Control& control) {
  if (nodes.size() != found.size()) throw InputError("a ranking needs one list for each node");
  std::vector<std::string_view> header = {"node", "neighbour", "score"};
  if (!graph.type_names.empty()) header.emplace_back("type");
  if (!graph.titles.empty()) header.emplace_back("title");
  const std::size_t rows_each = found.empty() ? 1 : std::max<std::size_t>(found[0].size(), 10);
  save_results(path, header, nodes.size(), rows_each, control, [&](std::size_t query, ResultRows& rows) {
    for (const Neighbour& near : found[query]) {
      rows.start(graph.ids[nodes[query]]);
      rows.add(graph.ids[near.node]);
      rows.add(near.score);
      if (!graph.type_names.empty()) rows.add(graph.type_names[graph.type(near.node)]);
      if (!graph.titles.empty()) rows.add(graph.titles[near.node]);
      rows.end();
    }
  });
}

}  // namespace amble
