#include "amble/error.h"
#include "command.h"
#include "questions.h"

namespace amble::cli {
namespace {

class Similar : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = options_of(options_);
    options.emplace_back(text_, "text", "List the nodes nearest to these words, in place of a node");
    return {.name = "similar",
            .summary = "List the nodes whose vectors are nearest to a node's, by cosine",
            .arguments = {{questions_.model, "model", "A model, or vectors from any tool"},
                          questions_.nodes_argument()},
            .last_is_optional = true,
            .groups = {questions_.group(options)},
            .examples = {"friends.amble ann bo -k 5", "ratings.amble user:1 --type item",
                         "friends.amble --all -o neighbours.csv", "papers.amble --text \"protein folding\""}};
  }

  void run(const Context& context) override {
    if (text_) return answer_text(*text_, context);
    const Model model = questions_.load(context, Keep::kVectorsOnly);
    const std::vector<NodeIndex> nodes = questions_.nodes(*model.graph);
    questions_.answer(*model.graph, nodes, similar(model, nodes, options_, context.control()), context);
  }

 private:
  void answer_text(const std::string& text, const Context& context) const {
    if (!questions_.ids.empty() || questions_.all || !questions_.output.empty()) {
      throw InputError("--text goes without NODE, --all and --output. Put quotes around several words.");
    }
    const Model model = context.storage().load(questions_.model, context.control(), Keep::kVectorsOnly);
    std::vector<Record> rows;
    for (const Neighbour& neighbour : similar_to_text(model, text, options_, context.control())) {
      rows.push_back(to_record(*model.graph, text, neighbour, "text"));
    }
    context.print(rows);
  }

  Questions questions_;
  SimilarOptions options_;
  std::optional<std::string> text_;
};

}  // namespace

std::unique_ptr<Command> similar_command() {
  return std::make_unique<Similar>();
}

}  // namespace amble::cli
