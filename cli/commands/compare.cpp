#include "amble/compare.h"

#include "command.h"
#include "edge_input.h"
#include "results.h"

namespace amble::cli {
namespace {

class Compare : public Command {
 public:
  Usage usage() override {
    return {.name = "compare",
            .summary = "Run the methods that suit a network, and show their time and quality",
            .arguments = {input_.argument()},
            .groups = {{"Comparing", options_of(options_)}, input_.group(), input_.feature_group()},
            .examples = {"friends.csv", "cites.tsv --nodes papers.tsv --methods auto,dwlti,spectral"}};
  }

  void run(const Context& context) override {
    const Network network = input_.read_and_tell(context);
    const std::vector<Record> rows = to_records(compare(network.graph, inputs_of(input_.nodes, context),
                                                        input_.options, options_, context.control()));
    context.print({{"methods", rows}}, to_table(rows));
  }

 private:
  EdgeInput input_;
  CompareOptions options_;
};

}  // namespace

std::unique_ptr<Command> compare_command() {
  return std::make_unique<Compare>();
}

}  // namespace amble::cli
