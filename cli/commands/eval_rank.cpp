#include "amble/eval.h"
#include "command.h"
#include "edge_input.h"
#include "results.h"

namespace amble::cli {
namespace {

class RankScore : public Command {
 public:
  Usage usage() override {
    std::vector<Option> scoring = options_of(options_);
    scoring.insert(scoring.begin(), {valid_, "valid", "More true links, which are only filtered out"});
    return {.name = "eval rank",
            .summary = "Score how high predict ranks held-out links, beside popularity",
            .arguments = {{model_, "model", "A .amble model"}},
            .required = {{test_, "test", "Links that training did not see"}},
            .groups = {{"Scoring", scoring}, {"Reading the pairs", row_options_of(read_options_)}},
            .examples = {"train.amble --test parts/test.tsv",
                         "facts.amble --test test.tsv --valid valid.tsv -k 10"}};
  }

  void run(const Context& context) override {
    const Model model = context.storage().load(model_, context.control(), Keep::kRelations);
    const EdgeRows test = pairs_of(*model.graph, {test_}, read_options_, context);
    const auto valid =
        valid_ ? std::optional(pairs_of(*model.graph, {*valid_}, read_options_, context)) : std::nullopt;
    context.print(to_record(evaluate_ranking(model, test, valid, options_, context.control())));
  }

 private:
  std::string model_;
  std::string test_;
  std::optional<std::string> valid_;
  RankOptions options_;
  ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<Command> rank_command() {
  return std::make_unique<RankScore>();
}

}  // namespace amble::cli
