#include "amble/train.h"

#include <fmt/format.h>

#include "amble/error.h"
#include "command.h"
#include "edge_input.h"
#include "results.h"
#include "vector_output.h"

namespace amble::cli {
namespace {

class Train : public Command {
 public:
  Usage usage() override {
    return {.name = "train",
            .summary = "Learn a vector for each node of a network",
            .arguments = {input_.argument()},
            .required = {output_.option()},
            .groups = {{"Training", options_of(options_)},
                       {"Starting and resuming", options_of(files_)},
                       input_.group(),
                       input_.feature_group()},
            .examples = {"friends.csv -o friends.amble",
                         "cites.tsv --nodes papers.tsv --features papers.npy -o papers.amble",
                         "cites.tsv --nodes papers.tsv --method dwlti -o papers.csv",
                         "links.txt.gz --method node2vec --p 0.25 --q 4 --dimensions 64 -o links.emb",
                         "big.tsv -o big.amble --checkpoint big.checkpoint --resume"}};
  }

  void run(const Context& context) override {
    const Storage& storage = context.storage();
    if (context.job() != nullptr) refuse_standard_input();
    if (context.leads()) check_outputs(storage);
    const Network network = input_.read_and_tell(context);
    if (context.job() != nullptr) {
      context.control().note(fmt::format("{} ranks share the work; the threads of rank 0: {}",
                                         context.job()->size(), context.control().threads));
    }
    Record more;
    Control control = context.control();
    control.on_plan = [&](const PlanSummary& plan) { more.push_back({"plan", to_record(plan)}); };
    const TrainOptions used =
        storage.train_to_file(network.graph, output_.path, options_, control, files_, context.job());
    if (context.json()) more.push_back({"network", to_record(summarize(*network.graph, network.report))});
    output_.tell(network.graph->node_count(), static_cast<std::size_t>(used.dimensions.value()), used,
                 context, more);
  }

 private:
  std::vector<std::filesystem::path> inputs() const {
    std::vector<std::filesystem::path> paths = input_.paths();
    if (files_.init) paths.emplace_back(*files_.init);
    if (files_.align) paths.emplace_back(*files_.align);
    return paths;
  }

  void refuse_standard_input() const {
    for (const std::filesystem::path& path : inputs()) {
      if (path == "-" || path == "/dev/stdin")
        throw InputError("standard input reaches only one rank; give a file that every rank can read");
    }
  }

  void check_outputs(const Storage& storage) const {
    const std::vector<std::filesystem::path> taken = inputs();
    if (files_.checkpoint) {
      check_output(*files_.checkpoint, taken);
      if (resolved(*files_.checkpoint) == resolved(output_.path)) {
        throw InputError(
            fmt::format("{}: is both the output and the checkpoint. Give each its own name.", output_.path));
      }
    }
    storage.check_save(output_.path, taken);
  }

  static std::filesystem::path resolved(const std::filesystem::path& path) {
    std::error_code left_to_check_save;
    return weakly_canonical(absolute(path), left_to_check_save);
  }

  EdgeInput input_;
  VectorOutput output_;
  TrainOptions options_;
  TrainFiles files_;
};

}  // namespace

std::unique_ptr<Command> train_command() {
  return std::make_unique<Train>();
}

}  // namespace amble::cli
