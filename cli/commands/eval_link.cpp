#include "amble/eval.h"
#include "command.h"
#include "edge_input.h"
#include "results.h"

namespace amble::cli {
namespace {

class LinkScore : public Command {
 public:
  Usage usage() override {
    std::vector<Option> scoring = options_of(options_);
    scoring.insert(scoring.begin(),
                   {negative_, "negative", "Pairs that are not links; without it, amble draws them"});
    return {.name = "eval link",
            .summary = "Score how well the vectors tell held-out links from non-links",
            .arguments = {{vectors_, "vectors", "A model, or vectors from any tool"}},
            .required = {{test_, "test",
                          "Links that training did not see; rows whose label or weight is 0 are non-links"}},
            .groups = {{"Scoring", scoring}, {"Reading the pairs", row_options_of(read_options_)}},
            .examples = {"train.amble --test parts/test.tsv --negative parts/test_neg.tsv"}};
  }

  void run(const Context& context) override {
    const EdgeRows test = read(test_, context);
    const auto negatives = negative_ ? std::optional(read(*negative_, context)) : std::nullopt;
    const Model model = context.storage().load(vectors_, context.control(), Keep::kEverything);
    context.print(to_record(evaluate_links(model, test, negatives, options_, context.control())));
  }

 private:
  EdgeRows read(const std::string& path, const Context& context) const {
    EdgeRows rows = read_edge_rows(context.storage().input(path), read_options_, {}, context.control());
    for (const Message& guess : rows.guesses) context.control().note(guess);
    return rows;
  }

  std::string vectors_;
  std::string test_;
  std::optional<std::string> negative_;
  LinkOptions options_;
  ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<Command> link_command() {
  return std::make_unique<LinkScore>();
}

}  // namespace amble::cli
