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
                       input_.group()},
            .examples = {"friends.csv -o friends.amble",
                         "cites.tsv --nodes papers.tsv --method dwlti -o papers.csv",
                         "links.txt.gz --method node2vec --p 0.25 --q 4 --dimensions 64 -o links.emb",
                         "big.tsv -o big.amble --checkpoint big.checkpoint --resume"}};
  }

  void run(const Context& context) override {
    const Storage& storage = context.storage();
    check_outputs(storage);
    const Network network = input_.read_and_tell(context);
    storage.check_ids(output_.path, network.graph->ids);
    const Model model =
        storage.train(network.graph, options_, context.control(), files_, storage.kept_by(output_.path));
    Record more;
    if (context.json()) more.push_back({"network", to_record(summarize(*network.graph, network.report))});
    output_.write(model, context, more);
  }

 private:
  void check_outputs(const Storage& storage) const {
    std::vector<std::filesystem::path> taken = input_.paths();
    if (files_.init) taken.emplace_back(*files_.init);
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
