#include "amble/search.h"
#include "command.h"

namespace amble::cli {
namespace {

class Similar : public Command {
 public:
  Usage usage() override {
    return {.name = "similar",
            .summary = "List the nodes whose vectors are nearest to a node's, by cosine",
            .arguments = {{model_, "model", "A model, or vectors from any tool"},
                          {ids_, "node", "Node ids; put -- before any that starts with a dash"}},
            .groups = {{"Searching", options_of(options_)}},
            .examples = {"friends.amble ann bo -k 5", "ratings.amble user:1 --type item"}};
  }

  void run(const Context& context) override {
    const Model model = context.storage().load(model_, context.control(), Keep::kVectorsOnly);
    const Graph& graph = *model.graph;
    const auto found = similar(model, find_nodes(graph, ids_), options_, context.control());
    std::vector<Record> rows;
    for (std::size_t query = 0; query < ids_.size(); ++query) {
      if (found[query].empty()) context.control().note("No node is similar to " + ids_[query]);
      for (const Neighbour& neighbour : found[query]) {
        Record row = {{"node", ids_[query]},
                      {"neighbour", std::string(graph.ids[neighbour.node])},
                      {"score", double{neighbour.score}}};
        if (!graph.type_names.empty()) row.push_back({"type", graph.type_names[graph.type(neighbour.node)]});
        rows.push_back(std::move(row));
      }
    }
    context.print(rows);
  }

 private:
  std::string model_;
  std::vector<std::string> ids_;
  SimilarOptions options_;
};

}  // namespace

std::unique_ptr<Command> similar_command() {
  return std::make_unique<Similar>();
}

}  // namespace amble::cli
