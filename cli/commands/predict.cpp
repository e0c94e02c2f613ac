#include "command.h"
#include "questions.h"

namespace amble::cli {
namespace {

class Predict : public Command {
 public:
  Usage usage() override {
    return {.name = "predict",
            .summary = "List a node's likeliest links that are not there yet",
            .arguments = {{questions_.model, "model", "A .amble model"}, questions_.nodes_argument()},
            .last_is_optional = true,
            .groups = {questions_.group(options_of(options_))},
            .examples = {"friends.amble ann bo -k 5", "shop.amble ann --relation bought",
                         "ratings.amble --all --type item -o suggestions.csv"}};
  }

  void run(const Context& context) override {
    const Model model = questions_.load(context, Keep::kRelations);
    const std::vector<NodeIndex> nodes = questions_.nodes(*model.graph);
    questions_.answer(*model.graph, nodes, predict(model, nodes, options_, context.control()), context);
  }

 private:
  Questions questions_;
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> predict_command() {
  return std::make_unique<Predict>();
}

}  // namespace amble::cli
