#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "command.h"
#include "link_printing.h"
#include "link_request.h"
#include "option_sets.h"
#include "questions.h"

namespace amble::cli {
namespace {

class Predict : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = options_of(options_);
    options.insert(
        options.end(),
        {{basket_, "basket", "Ask for someone who links to these nodes, and whom the model need not know"},
         {queries_, "queries",
          "A table of questions: source, and optionally relation, where R^-1 is R's far end"},
         {among_, "among", "A list of ids: offer only these"},
         {exclude_, "exclude", "A list of ids that are not to be offered, or a table of source and target"}});
    return {.name = "predict",
            .summary = "List a node's likeliest links that are not there yet",
            .arguments = {{questions_.model, "model", "A .amble model"}, questions_.nodes_argument()},
            .last_is_optional = true,
            .list_option = "basket",
            .groups = {questions_.group(options), {"Reading the lists", list_options_of(read_options_)}},
            .examples = {"friends.amble ann bo -k 5", "shop.amble ann --relation bought --explain",
                         "shop.amble --basket tea jam --among in_stock.txt",
                         "films.amble --queries questions.csv -o answers.csv",
                         "ratings.amble --all --type item -o suggestions.csv"}};
  }

  void run(const Context& context) override {
    check();
    const Control& control = context.control();
    const bool batch = questions_.all || queries_;
    const OpenModel model = questions_.open(context, Keep::kRelations, batch);
    const Graph& graph = *model.graph();
    const auto [queries, candidates] =
        resolve(request(graph, context), model.finder(), options_, read_options_, control);
    const Predictor predictor = model.predictor(control);
    if (!questions_.output.empty() || (batch && !context.json())) {
      const std::string path = questions_.output.empty() ? "-" : questions_.output;
      const auto rows = save_predicted(predictor, graph, queries, path, options_, candidates, control);
      return context.wrote(path, fmt::format("{} rows", rows), {{"rows", static_cast<std::int64_t>(rows)}});
    }
    LinkPrinter printer(graph, queries, options_, context);
    predict_in_batches(predictor, queries, options_, candidates, control,
                       [&](std::size_t first, auto answers) { printer.add(first, answers, !batch); });
    printer.finish();
  }

 private:
  /// Refuses what it can before the model is loaded.
  void check() const {
    const bool named = !questions_.ids.empty() || !basket_.empty();
    if (!named && !questions_.all && !queries_)
      throw InputError("NODE is missing; name one or more nodes, or give --all, --queries or --basket");
    if ((named && (questions_.all || queries_)) || (questions_.all && queries_))
      throw InputError("--all and --queries each say who asks; give one of them alone, or NODE and --basket");
    std::vector<std::filesystem::path> inputs = {questions_.model};
    for (const auto& path : {queries_, among_, exclude_}) {
      if (path) inputs.emplace_back(*path);
    }
    if (std::ranges::count(inputs, "-") > 1) throw InputError("only one file can be - for standard input");
    if (!questions_.output.empty()) check_save_ranking(questions_.output, inputs);
  }

  LinkRequest request(const Graph& graph, const Context& context) const {
    const auto input = [&](const std::optional<std::string>& path) {
      return path ? std::optional(context.storage().input(*path)) : std::nullopt;
    };
    return {.nodes = questions_.nodes(graph),
            .basket = basket_.empty() ? std::nullopt : std::optional(basket_),
            .queries = input(queries_),
            .among = input(among_),
            .exclude = input(exclude_)};
  }

  Questions questions_;
  PredictOptions options_;
  ReadOptions read_options_;
  std::vector<std::string> basket_;
  std::optional<std::string> queries_;
  std::optional<std::string> among_;
  std::optional<std::string> exclude_;
};

}  // namespace

std::unique_ptr<Command> predict_command() {
  return std::make_unique<Predict>();
}

}  // namespace amble::cli
