#include "amble/eval.h"
#include "command.h"
#include "edge_input.h"
#include "results.h"

namespace amble::cli {
namespace {

/// Scores vectors against the labels of a node table.
template <class Options, auto score>
class LabelScore : public Command {
 public:
  /// `about` has the name, the summary and the examples.
  explicit LabelScore(Usage about) : about_(std::move(about)) {}

  Usage usage() override {
    Usage usage = about_;
    usage.arguments = {{vectors_, "vectors", "A model, or vectors from any tool"}};
    usage.required = {{nodes_, "nodes", "A table with the columns node and label; may be repeated"}};
    usage.groups = {{"Scoring", options_of(options_)},
                    {"Reading the labels", label_options_of(read_options_)}};
    return usage;
  }

  void run(const Context& context) override {
    const Control& control = context.control();
    const Model model = context.storage().load(vectors_, control, Keep::kVectorsOnly);
    const Labels labels = labels_of(*model.graph, LabelUse::kTruth, nodes_, read_options_, context);
    context.print(to_record(score(model, labels, options_, control)));
  }

 private:
  Usage about_;
  std::string vectors_;
  std::vector<std::string> nodes_;
  Options options_;
  ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<Command> eval_classify_command() {
  return std::make_unique<LabelScore<ClassifyOptions, classify>>(
      Usage{.name = "eval classify",
            .summary = "Score how well a linear classifier reads labels from the vectors",
            .examples = {"papers.amble --nodes papers.tsv",
                         "papers.emb --nodes papers.tsv --train 0.1,0.5,0.9 --json"}});
}

std::unique_ptr<Command> eval_cluster_command() {
  return std::make_unique<LabelScore<ClusterOptions, cluster>>(
      Usage{.name = "eval cluster",
            .summary = "Score how well k-means on the vectors finds the labels' groups",
            .examples = {"papers.amble --nodes papers.tsv"}});
}

}  // namespace amble::cli
