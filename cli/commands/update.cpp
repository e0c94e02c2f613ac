#include "amble/update.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "command.h"
#include "edge_input.h"
#include "interrupts.h"
#include "results.h"
#include "vector_output.h"

namespace amble::cli {
namespace {

class Update : public Command {
 public:
  Usage usage() override {
    std::vector<Option> updating = options_of(options_);
    updating.emplace_back(remove_, "remove",
                          "A list of nodes, or a table of links, to take out; may be repeated");
    return {.name = "update",
            .summary = "Add to a model or remove from it, and keep its other vectors",
            .arguments = {{model_, "model", "A .amble model"},
                          {input_.edges, "edges",
                           "The new links; may be left out if there are --nodes, --features or --remove"}},
            .last_is_optional = true,
            .required = {output_.option()},
            .groups = {{"Updating", updating}, input_.group(), input_.feature_group()},
            .examples = {"friends.amble today.csv -o friends2.amble",
                         "papers.amble --nodes new_papers.tsv -o papers2.amble",
                         "friends.amble --remove leavers.txt -o friends2.amble",
                         "ratings.amble today.csv --refine -o ratings2.amble"}};
  }

  void run(const Context& context) override {
    std::vector<std::filesystem::path> inputs = input_.paths();
    inputs.emplace_back(model_);
    inputs.insert(inputs.end(), remove_.begin(), remove_.end());
    context.storage().check_save(output_.path, inputs);
    Model model = context.storage().load(model_, context.control(), Keep::kRelations);
    const Network change = read(*model.graph, context);
    const ReadReport& report = change.report;
    for (const Message& guess : report.guesses) {
      // Old nodes have their types from the model.
      if (!guess.text().ends_with("'untyped'")) context.control().note(guess);
    }
    if (!report.unused_columns.empty()) {
      context.control().note(fmt::format("Unused columns: {}", fmt::join(report.unused_columns, ", ")));
    }
    const Updated updated = update(std::move(model), *change.graph, options_, context.control());
    context.control().note(to_text(updated.counts));
    const Model& result = updated.model;
    save_or_rescue(output_.path, [&](const std::filesystem::path& to) {
      context.storage().save(result, to, context.control());
    });
    output_.tell(result.vectors.rows(), result.vectors.columns(), result.options, context,
                 to_record(updated.counts));
  }

 private:
  Network read(const Graph& known, const Context& context) {
    const Interrupts::AtOnce interruptible;
    options_.remove = read_removal(known, inputs_of(remove_, context), input_.options, context.control());
    if (!remove_.empty() && input_.paths().empty()) return {std::make_shared<const Graph>()};
    return read_change(known, inputs_of(input_.edges, context), inputs_of(input_.nodes, context),
                       input_.feature_inputs(context), input_.options, context.control());
  }

  std::string model_;
  std::vector<std::string> remove_;
  EdgeInput input_;
  VectorOutput output_;
  UpdateOptions options_;
};

}  // namespace

std::unique_ptr<Command> update_command() {
  return std::make_unique<Update>();
}

}  // namespace amble::cli
