#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <absl/strings/str_replace.h>
#include "amble/error.h"
#include "kernels/simd.h"
#include "methods/skip_gram.h"

namespace amble {
namespace {

constexpr std::int64_t kDefaultSeed = 1;

// In the order in which `auto` falls back on them.
constexpr std::array kMethods = {&kDeepWalk, &kNode2vec, &kDwlti, &kMetapath2vec, &kLine,
                                 &kRhgan,    &kGraphGan, &kHegan, &kSpectral};

struct Fit {
  TrainOptions options;
  /// The flags of the given options that the method does not use.
  std::vector<std::string> unused;
};

Fit fit(const Method& method, const Graph& graph, TrainOptions given, bool has_start) {
  given.method = method.name;
  Fit result = {method.defaults(graph, given)};
  result.options.method = method.name;
  result.options.preset = "tuned";
  result.options.seed = kDefaultSeed;
  // Full precision is what the other methods have anyway.
  if (given.precision == "full") given.precision.reset();
  if (method.slices) result.options.precision = "full";
  const std::vector<Option> wanted = options_of(given);
  const std::vector<Option> used = options_of(result.options);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (!wanted[index].is_set()) continue;
    if (used[index].is_set()) {
      used[index].set(wanted[index].get());
    } else {
      result.unused.push_back("--" + absl::StrReplaceAll(std::string(wanted[index].name()), {{"_", "-"}}));
    }
  }
  if (&method == &kAuto || &method == &kSpectral) {
    if (is_paper(given)) result.unused.emplace_back("--preset paper");
    if (has_start) result.unused.emplace_back("--init");
  }
  return result;
}

std::string_view obstacle(const Method& method, const Graph& graph) {
  return method.obstacle == nullptr ? std::string_view() : method.obstacle(graph);
}

std::string slicing_methods() {
  std::vector<std::string_view> names;
  for (const Method* method : kMethods) {
    if (method->slices) names.push_back(method->name);
  }
  return fmt::to_string(fmt::join(names, ", "));
}

Choice choose_named(const Graph& graph, const TrainOptions& given, bool has_start, std::size_t ranks) {
  const Method& method = **std::ranges::find(kMethods, given.method.value(), &Method::name);
  if (ranks > 1 && !method.slices) {
    throw InputError(fmt::format("{} runs on one machine; start it as one process, or choose one of {}",
                                 method.name, slicing_methods()));
  }
  if (const std::string_view why = obstacle(method, graph); !why.empty()) {
    throw InputError(fmt::format("{} cannot run on this network: {}", method.name, why));
  }
  Fit result = fit(method, graph, given, has_start);
  if (!result.unused.empty()) {
    throw InputError(fmt::format("{}{} does not use {}; leave it out, or choose another --method",
                                 method.name, result.options.loss == "hs" ? " with --loss hs" : "",
                                 fmt::join(result.unused, " or ")));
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

Choice choose_automatically(const Graph& graph, const TrainOptions& given, bool has_start,
                            const Control& control, std::size_t ranks) {
  Fit recipe = fit(kAuto, graph, given, has_start);
  if (ranks > 1) recipe.unused.push_back(fmt::format("{} ranks", ranks));
  if (recipe.unused.empty()) return {kAuto, std::move(recipe.options)};
  const std::string narrowing = fmt::to_string(fmt::join(recipe.unused, " and "));
  std::string refusal = fmt::format("no method uses {} with the other options; leave some out", narrowing);
  for (const Method* method : candidates(graph, given, ranks)) {
    Fit result = fit(*method, graph, given, has_start);
    if (!result.unused.empty()) continue;
    if (const std::string_view why = obstacle(*method, graph); !why.empty()) {
      refusal =
          fmt::format("{} is for {}, which cannot run on this network: {}", narrowing, method->name, why);
      continue;
    }
    control.note(
        fmt::format("auto chose {}, since it suits the network and uses {}", method->name, narrowing));
    return {*method, std::move(result.options)};
  }
  throw InputError(refusal);
}

// The adversarial methods can do without either, since they start from trained vectors.
void require_learning(const TrainOptions& options, bool has_start) {
  if (options.d_passes) return;
  if (options.epochs == 0 && !has_start) {
    throw InputError(fmt::format("with --epochs 0, {} would give random vectors; give 1 or more, or --init",
                                 options.method.value()));
  }
  if (options.negatives == 0) {
    throw InputError(fmt::format("with --negatives 0, {} would make all vectors alike; give 1 or more",
                                 options.method.value()));
  }
}

}  // namespace

std::uint64_t row_bytes(std::uint64_t rows, const TrainOptions& options) {
  return rows * kernels::padded_width(count(options.dimensions)) * sizeof(float);
}

Choice choose_method(const Graph& graph, const TrainOptions& given, bool has_start, const Control& control,
                     std::size_t ranks) {
  if (graph.arc_count() == 0) throw InputError("the network has no edges to train on");
  Choice choice = given.method.value_or("auto") == "auto"
                      ? choose_automatically(graph, given, has_start, control, ranks)
                      : choose_named(graph, given, has_start, ranks);
  require_learning(choice.options, has_start);
  if (choice.options.typed_negatives == true && graph.node_types.empty()) {
    throw InputError(
        "--typed-negatives needs the nodes' types; give a node table with a type column through --nodes");
  }
  return choice;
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
