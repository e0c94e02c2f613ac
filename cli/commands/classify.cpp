#include <fmt/format.h>

#include "amble/groups.h"
#include "amble/search.h"
#include "command.h"
#include "edge_input.h"

namespace amble::cli {
namespace {

class Classify : public Command {
 public:
  Usage usage() override {
    return {.name = "classify",
            .summary = "Give each node without a label one, and the chance that it is right",
            .arguments = {{model_, "model", "A model, or vectors from any tool"}},
            .required = {{nodes_, "nodes", "A table with the columns node and label; may be repeated"},
                         {output_, "output", "A .csv or .tsv file for node, label and confidence"}},
            .groups = {{"Classifying", options_of(options_)},
                       {"Reading the labels", label_options_of(read_options_)}},
            .examples = {"papers.amble --nodes papers.tsv -o labels.csv"}};
  }

  void run(const Context& context) override {
    const Control& control = context.control();
    std::vector<std::filesystem::path> inputs(nodes_.begin(), nodes_.end());
    inputs.emplace_back(model_);
    check_save_ranking(output_, inputs);
    const Model model = context.storage().load(model_, control, Keep::kVectorsOnly);
    const Labels known = labels_of(*model.graph, LabelUse::kExamples, nodes_, read_options_, context);
    const NodeLabels found = classify_nodes(model, known, options_, control);
    save_labels(*model.graph, found, output_, control);
    Record record = {{"rows", std::ssize(found.rows)},
                     {"held_out", static_cast<std::int64_t>(found.held_out)}};
    if (found.held_out > 0) record.push_back({"accuracy", found.accuracy});
    context.wrote(output_, fmt::format("{} labels", fmt::group_digits(found.rows.size())), record);
  }

 private:
  std::string model_;
  std::string output_;
  std::vector<std::string> nodes_;
  ClassifyNodesOptions options_;
  ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<Command> classify_command() {
  return std::make_unique<Classify>();
}

}  // namespace amble::cli
