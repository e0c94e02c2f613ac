#include "questions.h"

#include <fmt/format.h>

#include <array>

#include "amble/error.h"
#include "amble/titles.h"
#include "amble/wording.h"

namespace amble::cli {

Record answer_record(const Graph& graph, std::string_view question, const Neighbour& neighbour,
                     const char* column) {
  Record row = {{column, std::string(question)},
                {"neighbour", std::string(graph.ids[neighbour.node])},
                {"score", double{neighbour.score}}};
  if (!graph.type_names.empty()) row.push_back({"type", graph.type_names[graph.type(neighbour.node)]});
  if (!graph.titles.empty()) row.push_back({"title", std::string(graph.titles[neighbour.node])});
  return row;
}

Option Questions::nodes_argument() {
  return {ids, "node", "Node ids or titles; put -- before any that starts with a dash"};
}

OptionGroup Questions::group(std::vector<Option> options) {
  options.emplace_back(all, "all", "Ask about every node");
  options.emplace_back(output, "output", "A .csv or .tsv file for the results");
  return {"Searching", std::move(options)};
}

void Questions::check() const {
  if (ids.empty() && !all) throw InputError("NODE is missing; name one or more nodes, or give --all");
  if (!ids.empty() && all) throw InputError("--all asks about every node; leave it out, or name no NODE");
  if (!output.empty()) check_save_ranking(output, std::array{std::filesystem::path(model)});
}

OpenModel Questions::open(const Context& context, Keep keep, bool many) const {
  if (!many && !context.storage().provides(model)) return OpenModel(model, context.control(), keep);
  return OpenModel(context.storage().load(model, context.control(), keep));
}

std::vector<NodeIndex> Questions::nodes(const Graph& graph) const {
  return all ? all_nodes(graph) : find_by_id_or_title(graph, ids);
}

void Questions::answer(const Graph& graph, std::span<const NodeIndex> asked,
                       const std::vector<std::vector<Neighbour>>& found, const Context& context) const {
  std::int64_t count = 0;
  for (std::size_t query = 0; query < asked.size(); ++query) {
    count += std::ssize(found[query]);
    if (found[query].empty() && !all)
      context.control().note("There is nothing to list for " + printable(ids[query]));
  }
  if (!output.empty() || (all && !context.json())) {
    const std::string path = output.empty() ? "-" : output;
    save_ranking(graph, asked, found, path, context.control());
    return context.wrote(path, fmt::format("{} rows", count), {{"rows", count}});
  }
  std::vector<Record> rows;
  for (std::size_t query = 0; query < asked.size(); ++query) {
    for (const Neighbour& item : found[query])
      rows.push_back(answer_record(graph, graph.ids[asked[query]], item));
  }
  context.print(rows);
}

}  // namespace amble::cli
