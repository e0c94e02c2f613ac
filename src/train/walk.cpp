#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "amble/error.h"
#include "amble/train.h"
#include "amble/validation.h"
#include "base/compose.h"
#include "base/threads.h"
#include "methods/skip_gram.h"

namespace amble {
namespace {

constexpr std::size_t kWalksInStep = 32;
constexpr std::size_t kNodesInBatch = std::size_t{1} << 20U;

bool decides_walks(const Option& option) {
  constexpr std::array<std::string_view, 9> kNames = {
      "method", "preset", "num_walks", "walk_length", "walk_by", "p", "q", "metapath", "seed"};
  return std::ranges::find(kNames, option.name()) != kNames.end();
}

Choice choose_walking_method(const Graph& graph, TrainOptions options) {
  for (const Option& option : options_of(options)) {
    if (option.is_set() && !decides_walks(option)) {
      throw InputError(compose("walks do not depend on {}; leave it out", mention(option.name())));
    }
  }
  if (options.method.value_or("auto") == "auto") {
    options.method = options.metapath ? "metapath2vec" : "deepwalk";
    if (options.p || options.q) options.method = "node2vec";
  }
  Choice choice = choose_method(graph, options, false, {});
  if (choice.method.walker == nullptr) {
    throw InputError(compose("{} makes no walks; choose another {}", choice.method.name, mention("method")));
  }
  return choice;
}

void make_walks(const WalkPlan& plan, std::uint64_t first, std::uint64_t count, Walks& walks) {
  std::vector<WalkBatch> parts((count + kWalksInStep - 1) / kWalksInStep);
  parallel_blocks(count, kWalksInStep, [&](std::size_t begin, std::size_t end) {
    parts[begin / kWalksInStep] = plan.make(first + begin, first + end);
  });
  walks.nodes.clear();
  walks.offsets.resize(1);
  for (const WalkBatch& part : parts) {
    for (std::size_t index = 0; index < part.size(); ++index) {
      walks.nodes.insert(walks.nodes.end(), part[index].begin(), part[index].end());
      walks.offsets.push_back(walks.nodes.size());
    }
  }
}

}  // namespace

std::vector<Option> walk_options_of(TrainOptions& options) {
  std::vector<Option> list = options_of(options);
  std::erase_if(list, std::not_fn(decides_walks));
  return list;
}

void walk(const Graph& graph, const TrainOptions& options, const Control& control,
          const std::function<void(const Walks&)>& consume) {
  validate(graph, control);
  const Choice choice = choose_walking_method(graph, checked(options));
  with_threads(control, [&] {
    const std::unique_ptr<Walker> walker = choice.method.walker(graph, choice.options);
    const WalkPlan plan = plan_walks(*walker, graph, choice.options);
    const std::uint64_t per_batch = kNodesInBatch / plan.length;
    Run run(graph, choice.options, control, {}, {});
    Walks walks{.total = plan.size(), .length = plan.length};
    run.stage({"walking", "walks", plan.size(), (plan.size() + per_batch - 1) / per_batch},
              [&](std::uint64_t batch) {
                make_walks(plan, batch * per_batch, std::min(per_batch, plan.size() - batch * per_batch),
                           walks);
                consume(walks);
              });
  });
}

}  // namespace amble
