#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "amble/error.h"
#include "base/compose.h"
#include "base/memory.h"
#include "methods/skip_gram.h"

namespace amble {
namespace {

constexpr std::int64_t kDefaultSeed = 1;

// In the order in which `auto` falls back on them.
constexpr std::array kMethods = {&kDeepWalk, &kNode2vec, &kDwlti, &kMetapath2vec, &kLine,
                                 &kRhgan,    &kGraphGan, &kHegan, &kSpectral};

struct Fit {
  TrainOptions options;
  /// The given options that the method does not use.
  std::vector<Message> unused;
};

Fit fit(const Method& method, const Graph& graph, TrainOptions given) {
  given.method = method.name;
  Fit result = {method.defaults(graph, given)};
  result.options.method = method.name;
  result.options.preset = "tuned";
  result.options.seed = kDefaultSeed;
  // These are what the methods without a choice do anyway.
  if (given.precision == "full") given.precision.reset();
  if (given.task == "similarity") given.task.reset();
  if (method.slices && given.task != "links") result.options.precision = "full";
  const std::vector<Option> wanted = options_of(given);
  const std::vector<Option> used = options_of(result.options);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (!wanted[index].is_set()) continue;
    if (used[index].is_set()) {
      used[index].set(wanted[index].get());
    } else {
      result.unused.push_back(mention(wanted[index].name()));
    }
  }
  if (method.plan != nullptr && is_paper(given)) result.unused.push_back(mention("preset", "paper"));
  return result;
}

std::string_view obstacle(const Method& method, const Graph& graph) {
  return method.obstacle == nullptr ? std::string_view() : method.obstacle(graph);
}

std::string slicing_methods() {
  std::vector<std::string_view> names = {kAuto.name};
  for (const Method* method : kMethods) {
    if (method->slices) names.push_back(method->name);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

Choice choose_named(const Graph& graph, const TrainOptions& given, std::size_t ranks) {
  const Method& method = **std::ranges::find(kMethods, given.method.value(), &Method::name);
  if (ranks > 1 && !method.slices) {
    throw InputError(fmt::format("{} runs on one machine; start it as one process, or choose one of {}",
                                 method.name, slicing_methods()));
  }
  if (const std::string_view why = obstacle(method, graph); !why.empty()) {
    throw InputError(fmt::format("{} cannot run on this network: {}", method.name, why));
  }
  Fit result = fit(method, graph, given);
  if (!result.unused.empty()) {
    const Message loss = result.options.loss == "hs" ? " with " + mention("loss", "hs") : Message();
    throw InputError(compose("{}{} does not use {}; leave it out, or choose another {}", method.name, loss,
                             joined(result.unused, " or "), mention("method")));
  }
  return {method, std::move(result.options)};
}

// In the order of preference.
std::vector<const Method*> candidates(const Graph& graph, const TrainOptions& given, std::size_t ranks) {
  std::vector<const Method*> methods(kMethods.begin(), kMethods.end());
  const bool typed = graph.relations.size() > 1;
  if (typed && (ranks > 1 || given.precision == "half")) methods.insert(methods.begin(), &kMetapath2vec);
  if (!graph.texts.empty()) methods.insert(methods.begin(), &kDwlti);
  if (typed) methods.insert(methods.begin(), &kRhgan);
  if (ranks > 1) std::erase_if(methods, std::not_fn(&Method::slices));
  return methods;
}

// A sentence on what the network has and the method cannot learn from, or nothing.
std::string unused_data(const Graph& graph, const Choice& choice) {
  const Reads reads = choice.method.reads;
  std::vector<std::string_view> unused;
  if (!graph.texts.empty() && !reads.text) unused.emplace_back("text");
  if (!graph.features.empty()) unused.emplace_back("features");
  if (!graph.relations.empty() && !reads.types && choice.options.walk_by != "relation")
    unused.emplace_back("types");
  if (!graph.weights.empty() && !reads.weights) unused.emplace_back("weights");
  return unused.empty() ? ""
                        : fmt::format(". It makes no use of the network's {}", fmt::join(unused, " or "));
}

Choice choose_automatically(const Graph& graph, const TrainOptions& given, const Control& control,
                            std::size_t ranks) {
  Fit own = fit(kAuto, graph, given);
  if (own.unused.empty() && (ranks == 1 || given.task != "links")) return {kAuto, std::move(own.options)};
  if (ranks > 1) own.unused.emplace_back(fmt::format("{} ranks", ranks));
  const Message reason = joined(own.unused, " and ");
  if (given.task == "links")
    throw InputError(compose("{} does not work with {}; leave one out", mention("task", "links"), reason));
  Message refusal = compose("no method uses {} with the other options; leave some out", reason);
  for (const Method* method : candidates(graph, given, ranks)) {
    Fit result = fit(*method, graph, given);
    if (!result.unused.empty()) continue;
    if (const std::string_view why = obstacle(*method, graph); !why.empty()) {
      refusal = compose("{} is for {}, which cannot run on this network: {}", reason, method->name, why);
      continue;
    }
    Choice choice = {*method, std::move(result.options)};
    control.note(compose("auto chose {}, since it suits the network and uses {}{}", method->name, reason,
                         unused_data(graph, choice)));
    return choice;
  }
  throw InputError(refusal);
}

void require_learning(const Choice& choice, bool has_start) {
  const TrainOptions& options = choice.options;
  if (options.task == "links" && (has_start || options.epochs == 0)) {
    throw InputError(compose("{} does not work with {}; leave one out", mention("task", "links"),
                             has_start ? mention("init") : mention("epochs", 0)));
  }
  // The adversarial methods start from trained vectors, and a planned method has vectors before any epoch.
  if (options.d_passes || (choice.method.plan != nullptr && options.epochs == 0)) return;
  if (options.epochs == 0 && !has_start) {
    throw InputError(compose("with {}, {} would give random vectors; give 1 or more, or {}",
                             mention("epochs", 0), options.method.value(), mention("init")));
  }
  if (options.negatives == 0) {
    throw InputError(compose("with {}, {} would make all vectors alike; give 1 or more",
                             mention("negatives", 0), options.method.value()));
  }
}

}  // namespace

std::uint64_t table_bytes(std::uint64_t rows, const RowLayout& layout) {
  return allocated_size(rows * layout.stored_width() * sizeof(float));
}

Choice choose_method(const Graph& graph, const TrainOptions& given, bool has_start, const Control& control,
                     std::size_t ranks) {
  if (graph.arc_count() == 0) throw InputError("the network has no edges to train on");
  Choice choice = given.method.value_or("auto") == "auto" ? choose_automatically(graph, given, control, ranks)
                                                          : choose_named(graph, given, ranks);
  require_learning(choice, has_start);
  if (given.method.value_or("auto") != "auto" && choice.method.plan == nullptr && !graph.features.empty()) {
    control.note(compose("{} makes no use of the features; leave out {} to learn from them",
                         choice.method.name, mention("method")));
  }
  if (choice.options.typed_negatives == true && graph.node_types.empty()) {
    throw InputError(mention("typed_negatives", true) +
                     " needs the nodes' types; give a node table with a type column");
  }
  return choice;
}

Job prepare(const Graph& graph, Choice& choice, const TrainOptions& given, const Control& control,
            Collective* ranks) {
  const Method& method = choice.method;
  if (method.plan != nullptr) return method.plan(graph, given, choice.options, control, ranks);
  const auto [tables, scratch] = method.memory(graph, choice.options, ranks);
  return {.bytes = tables + scratch, .train = method.train, .kept = tables};
}

std::vector<VectorPart> vector_parts(const Choice& choice, const Collective* ranks) {
  if (choice.method.parts == nullptr)
    return {{kNodeTable, layout_for(count(choice.options.dimensions), choice.options, ranks)}};
  std::vector<VectorPart> parts;
  for (const auto& [table, dimensions] : choice.method.parts(choice.options))
    parts.push_back({table, layout_for(dimensions, choice.options, ranks)});
  return parts;
}

}  // namespace amble
