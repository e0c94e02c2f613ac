#include <fmt/format.h>

#include <array>

#include "amble/groups.h"
#include "amble/search.h"
#include "command.h"

namespace amble::cli {
namespace {

class Cluster : public Command {
 public:
  Usage usage() override {
    return {.name = "cluster",
            .summary = "Divide the nodes into groups, without labels",
            .arguments = {{model_, "model", "A model, or vectors from any tool"}},
            .required = {{output_, "output", "A .csv or .tsv file for node and cluster"}},
            .groups = {{"Clustering", options_of(options_)}},
            .examples = {"friends.amble -o groups.csv", "ratings.amble -k 20 --type item -o groups.csv"}};
  }

  void run(const Context& context) override {
    const Control& control = context.control();
    check_save_ranking(output_, std::array{std::filesystem::path(model_)});
    const Model model = context.storage().load(model_, control, Keep::kVectorsOnly);
    const NodeClusters found = cluster_nodes(model, options_, control);
    save_clusters(*model.graph, found, output_, control);
    const std::size_t count = found.sizes.size();
    context.wrote(
        output_, fmt::format("{} cluster{}", fmt::group_digits(count), count == 1 ? "" : "s"),
        {{"rows", std::ssize(found.nodes)}, {"clusters", std::ssize(found.sizes)}, {"sizes", found.sizes}});
  }

 private:
  std::string model_;
  std::string output_;
  ClusterNodesOptions options_;
};

}  // namespace

std::unique_ptr<Command> cluster_command() {
  return std::make_unique<Cluster>();
}

}  // namespace amble::cli
