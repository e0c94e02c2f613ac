#include <fmt/format.h>
#include <fmt/ranges.h>

#include "amble/error.h"
#include "amble/open_model.h"
#include "amble/summary.h"
#include "command.h"
#include "edge_input.h"
#include "flags.h"
#include "results.h"

namespace amble::cli {
namespace {

/// Tables are left out: they may as well hold links.
bool holds_vectors(const std::filesystem::path& path) {
  const auto extension = path.extension();
  return is_model_file(path) || extension == ".emb" || extension == ".bin" || extension == ".npy";
}

class Info : public Command {
 public:
  Usage usage() override {
    return {.name = "info",
            .summary = "Show what amble understands of a network or a model",
            .arguments = {{input_.edges, "file", "A network, as for amble train, or a model"}},
            .groups = {input_.group(), input_.feature_group()},
            .examples = {"friends.csv --nodes people.csv", "friends.amble --json"}};
  }

  void run(const Context& context) override {
    if (input_.edges.size() == 1 && holds_vectors(input_.edges[0])) return describe_model(context);
    const Network network = input_.read(context);
    const Summary summary = summarize(*network.graph, network.report);
    context.print(to_record(summary), with_flags(to_text(summary)));
  }

 private:
  void describe_model(const Context& context) const {
    if (input_.options != ReadOptions() || !input_.nodes.empty() || !input_.features.empty() ||
        !input_.feature_columns.empty() || input_.text_options.text_model) {
      throw InputError(
          fmt::format("{}: is a model, and the options for reading a network do not apply", input_.edges[0]));
    }
    const OpenModel model(input_.edges[0], context.control());
    const NodeIndex nodes = model.graph()->node_count();
    Record record = to_record(nodes, model.dimensions(), model.options());
    std::string text = fmt::format("{} vectors of {} dimensions\n", nodes, model.dimensions());
    if (model.options().method) {
      const Summary summary = model.summary();
      record.push_back({"network", to_record(summary)});
      std::vector<Record> history;
      for (const LossRecord& loss : model.history()) history.push_back(to_record(loss));
      record.push_back({"history", history});
      text += fmt::format("{}Trained with {}\n", with_flags(to_text(summary)), flags_of(model.options()));
    }
    context.print(record, text);
  }

  static std::string flags_of(TrainOptions options) {
    std::vector<std::string> flags;
    for (const Option& option : options_of(options)) {
      if (option.is_set()) flags.push_back(fmt::format("{}={}", flag(option.name()), to_text(option.get())));
    }
    return fmt::to_string(fmt::join(flags, " "));
  }

  EdgeInput input_;
};

}  // namespace

std::unique_ptr<Command> info_command() {
  return std::make_unique<Info>();
}

}  // namespace amble::cli
