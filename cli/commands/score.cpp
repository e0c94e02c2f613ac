#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "amble/queries.h"
#include "command.h"
#include "edge_input.h"

namespace amble::cli {
namespace {

class Score : public Command {
 public:
  Usage usage() override {
    return {.name = "score",
            .summary = "Score given pairs, or the network's own links, each as if it were hidden",
            .arguments =
                {{model_, "model", "A .amble model"},
                 {pairs_, "pairs",
                  "Tables with source, target and optionally relation; by default, the network's links"}},
            .last_is_optional = true,
            .required = {{output_, "output", "A .csv or .tsv file for source, target and score"}},
            .groups = {{"Reading the pairs", row_options_of(read_options_)}},
            .examples = {"shop.amble pairs.csv -o scores.csv", "payments.amble -o scores.csv"}};
  }

  void run(const Context& context) override {
    const Control& control = context.control();
    std::vector<std::filesystem::path> inputs = EdgeInput{.edges = pairs_}.paths();
    inputs.emplace_back(model_);
    check_save_ranking(output_, inputs);
    const Model model = context.storage().load(model_, control, Keep::kRelations);
    const Graph& graph = *model.graph;
    const EdgeRows rows = pairs_.empty() ? own_links(graph) : pairs_of(graph, pairs_, read_options_, context);
    const std::vector<float> scores = score_pairs(Predictor(model, control), graph, rows, control);
    save_scores(rows, scores, output_, control);
    const std::int64_t unscored =
        std::ranges::count_if(scores, [](float score) { return std::isnan(score); });
    context.wrote(output_, fmt::format("{} rows", scores.size()),
                  {{"rows", std::ssize(scores)}, {"unscored", unscored}});
  }

 private:
  std::string model_;
  std::vector<std::string> pairs_;
  std::string output_;
  ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<Command> score_command() {
  return std::make_unique<Score>();
}

}  // namespace amble::cli
