#include "amble/compare.h"

#include <fmt/format.h>

#include <utility>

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
    std::vector<MethodScores> table =
        compare(network.graph, inputs_of(input_.nodes, context), input_.options, options_, context.control());
    const Record whole = {{"methods", to_records(table)}};
    // For people, the figure that all rows share stands once.
    std::string predictor;
    for (MethodScores& scores : table) {
      if (const auto auc = std::exchange(scores.predictor_auc, std::nullopt))
        predictor = fmt::format(
            "\nThe link predictor, which amble predict uses with any of them, has a link_auc of {:.4f}\n",
            *auc);
    }
    context.print(whole, to_table(to_records(table)) + predictor);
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
