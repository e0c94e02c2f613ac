#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "amble/error.h"
#include "amble/wording.h"
#include "command.h"
#include "questions.h"

namespace amble::cli {
namespace {

/// Numbers as JSON, Python or NumPy prints them, or with just commas or blanks between them.
std::vector<float> numbers_in(const std::string& text) {
  std::vector<float> numbers;
  for (const auto word : absl::StrSplit(text, absl::ByAnyChar(",; \t\r\n[]"), absl::SkipEmpty())) {
    if (!absl::SimpleAtof(word, &numbers.emplace_back()))
      throw InputError(fmt::format("--vector takes numbers, and '{}' is none", printable(std::string(word))));
  }
  return numbers;
}

class Similar : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = options_of(options_);
    options.emplace_back(text_, "text", "List the nodes nearest to these words, in place of a node");
    options.emplace_back(vector_, "vector", "List the nodes nearest to this vector, in place of a node");
    return {.name = "similar",
            .summary = "List the nodes whose vectors are nearest to a node's, by cosine",
            .arguments = {{questions_.model, "model", "A model, or vectors from any tool"},
                          questions_.nodes_argument()},
            .last_is_optional = true,
            .groups = {questions_.group(options)},
            .examples = {"friends.amble ann bo -k 5", "ratings.amble user:1 --type item",
                         "friends.amble --all -o neighbours.csv", "papers.amble --text \"protein folding\"",
                         "small.amble --vector 0.3,-1.2,0.8"}};
  }

  void run(const Context& context) override {
    if (vector_) return answer_vector(numbers_in(*vector_), context);
    if (text_) return answer_text(*text_, context);
    questions_.check();
    const OpenModel model = questions_.open(context, Keep::kVectorsOnly, questions_.all);
    const std::vector<NodeIndex> nodes = questions_.nodes(*model.graph());
    questions_.answer(*model.graph(), nodes, model.similar(nodes, options_, context.control()), context);
  }

 private:
  void answer_text(const std::string& text, const Context& context) const {
    if (!questions_.ids.empty() || questions_.all || !questions_.output.empty()) {
      throw InputError("--text goes without NODE, --all and --output. Put quotes around several words.");
    }
    const Model model = context.storage().load(questions_.model, context.control(), Keep::kVectorsOnly);
    std::vector<Record> rows;
    for (const Neighbour& neighbour : similar_to_text(model, text, options_, context.control())) {
      rows.push_back(answer_record(*model.graph, text, neighbour, "text"));
    }
    context.print(rows);
  }

  void answer_vector(std::span<const float> vector, const Context& context) const {
    if (!questions_.ids.empty() || questions_.all || !questions_.output.empty() || text_) {
      throw InputError(
          "--vector goes without NODE, --text, --all and --output. Put commas between its numbers.");
    }
    const OpenModel model = questions_.open(context, Keep::kVectorsOnly, false);
    std::vector<Record> rows;
    for (const Neighbour& neighbour : model.similar_to_vector(vector, options_, context.control())) {
      Record& row = rows.emplace_back(answer_record(*model.graph(), {}, neighbour));
      row.erase(row.begin());
    }
    context.print(rows);
  }

  Questions questions_;
  SimilarOptions options_;
  std::optional<std::string> text_;
  std::optional<std::string> vector_;
};

}  // namespace

std::unique_ptr<Command> similar_command() {
  return std::make_unique<Similar>();
}

}  // namespace amble::cli
