#include "amble/drift.h"

#include <fmt/format.h>

#include <array>

#include "amble/search.h"
#include "command.h"

namespace amble::cli {
namespace {

class Drift : public Command {
 public:
  Usage usage() override {
    return {.name = "drift",
            .summary = "List how far each node has moved between two models, the farthest first",
            .arguments = {{earlier_, "old", "The earlier model, or vectors from any tool"},
                          {later_, "new", "The later one; it need not be aligned"}},
            .required = {{output_, "output", "A .csv or .tsv file for node and drift"}},
            .examples = {"may.amble june.amble -o drift.csv"}};
  }

  void run(const Context& context) override {
    const Control& control = context.control();
    check_save_ranking(output_, std::array<std::filesystem::path, 2>{earlier_, later_});
    const Model earlier = context.storage().load(earlier_, control, Keep::kVectorsOnly);
    const Model later = context.storage().load(later_, control, Keep::kVectorsOnly);
    const std::vector<NodeDrift> drifts = drift(earlier, later, control);
    save_drift(*later.graph, drifts, output_, control);
    const double median = drifts[drifts.size() / 2].drift;
    context.wrote(
        output_,
        fmt::format("the drift of {} shared nodes (median {:.3f})", fmt::group_digits(drifts.size()), median),
        {{"rows", std::ssize(drifts)}, {"median", median}});
  }

 private:
  std::string earlier_;
  std::string later_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> drift_command() {
  return std::make_unique<Drift>();
}

}  // namespace amble::cli
