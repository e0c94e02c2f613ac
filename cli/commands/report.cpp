#include "report.h"

#include "amble/error.h"
#include "amble/wording.h"
#include "command.h"
#include "edge_input.h"
#include "interrupts.h"

namespace amble::cli {
namespace {

class Report : public Command {
 public:
  Usage usage() override {
    std::vector<Option> page = options_of(options_);
    page.insert(page.begin(),
                {nodes_, "nodes",
                 "A table with the columns node and label, to colour and score by; may be repeated"});
    return {.name = "report",
            .summary = "Write a web page with a map of the nodes, scores and losses",
            .arguments = {{model_, "model", "A model, or vectors from any tool"}},
            .required = {{output_, "output", "The .html file"}},
            .groups = {{"The page", page}, {"Reading the labels", label_options_of(read_options_)}},
            .examples = {"friends.amble -o friends.html",
                         "papers.amble --nodes papers.tsv --points 10000 -o papers.html"}};
  }

  void run(const Context& context) override {
    const std::optional<ReportPage>& page = context.report_page();
    if (!page) {
      throw InputError(
          "a report needs amble's Python package with the extra 'report'. In amble's source folder, run "
          "pip install '.[report]', and use the amble command that it installs.");
    }
    std::vector<std::filesystem::path> inputs = {model_};
    inputs.insert(inputs.end(), nodes_.begin(), nodes_.end());
    check_report_path(output_, inputs);
    page->check_installed();
    if (!options_.title) options_.title = printable(std::filesystem::path(model_).filename().string());
    save_text(render(*page, context), output_);
    context.wrote(output_, "the report", {});
  }

 private:
  std::string render(const ReportPage& page, const Context& context) const {
    const Interrupts::AtOnce interruptible;
    const Control& control = context.control();
    const Model model = context.storage().load(model_, control, Keep::kVectorsOnly);
    std::optional<Labels> labels;
    if (!nodes_.empty()) labels = labels_of(*model.graph, LabelUse::kTruth, nodes_, read_options_, context);
    return page.render(model, report_content(model, labels, options_, control));
  }

  std::string model_;
  std::string output_;
  std::vector<std::string> nodes_;
  ReportOptions options_;
  ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<Command> report_command() {
  return std::make_unique<Report>();
}

}  // namespace amble::cli
