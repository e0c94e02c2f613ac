#include "amble/split.h"

#include <fmt/format.h>

#include "command.h"
#include "edge_input.h"
#include "results.h"

namespace amble::cli {
namespace {

class SplitLinks : public Command {
 public:
  Usage usage() override {
    return {.name = "split",
            .summary = "Hold out links, for amble eval link",
            .arguments = {input_.argument()},
            .required = {{folder_, "output", "The folder for train.tsv, test.tsv and test_neg.tsv"}},
            .groups = {{"Splitting", options_of(options_)}, input_.group()},
            .examples = {"friends.csv --test-share 0.2 -o parts", "messages.csv --time sent -o parts"}};
  }

  void run(const Context& context) override {
    const SplitCounts rows =
        split_to_files(inputs_of(input_.edges, context), inputs_of(input_.nodes, context), folder_, options_,
                       input_.options, context.control());
    context.wrote(folder_,
                  fmt::format("{} training rows, {} test links and {} non-links", rows.train, rows.test,
                              rows.negatives),
                  to_record(rows));
  }

 private:
  EdgeInput input_;
  std::string folder_;
  SplitOptions options_;
};

}  // namespace

std::unique_ptr<Command> split_command() {
  return std::make_unique<SplitLinks>();
}

}  // namespace amble::cli
