#include "amble/files.h"
#include "command.h"
#include "edge_input.h"

namespace amble::cli {
namespace {

class Walk : public Command {
 public:
  Usage usage() override {
    return {
        .name = "walk",
        .summary = "Write the random walks that training learns from",
        .arguments = {input_.argument()},
        .required = {{output_, "output",
                      "The file to write: one walk a line, with tabs between the ids; - is standard output"}},
        .groups = {{"Walking", walk_options_of(options_)}, input_.group()},
        .examples = {"friends.csv -o walks.tsv --num-walks 10 --walk-length 40",
                     "ratings.csv --bipartite --metapath user,item,user -o - | head"}};
  }

  void run(const Context& context) override {
    if (output_ != "-") check_output(output_, input_.paths());
    const Network network = input_.read_and_tell(context);
    save_walks(*network.graph, options_, output_, context.control());
    context.wrote(output_, "the walks", {});
  }

 private:
  EdgeInput input_;
  std::string output_;
  TrainOptions options_;
};

}  // namespace

std::unique_ptr<Command> walk_command() {
  return std::make_unique<Walk>();
}

}  // namespace amble::cli
