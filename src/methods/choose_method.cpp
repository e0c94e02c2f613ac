#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "amble/error.h"
#include "kernels/simd.h"
#include "methods/method.h"

namespace amble {
namespace {

constexpr std::int64_t kDefaultSeed = 1;

// In the order in which `auto` falls back on them.
constexpr std::array kMethods = {&kDeepWalk, &kNode2vec, &kDwlti,    &kMetapath2vec,
                                 &kLine,     &kRhgan,    &kGraphGan, &kHegan};

struct Fit {
  TrainOptions options;
  /// The flags of the given options that the method does not use.
  std::vector<std::string> unused;
};

Fit fit(const Method& method, const Graph& graph, TrainOptions given) {
  given.method = method.name;
  Fit result = {method.defaults(graph, given)};
  result.options.method = method.name;
  result.options.preset = "tuned";
  result.options.seed = kDefaultSeed;
  const std::vector<Option> wanted = options_of(given);
  const std::vector<Option> used = options_of(result.options);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (!wanted[index].is_set()) continue;
    if (used[index].is_set()) {
      used[index].set(wanted[index].get());
    } else {
      result.unused.push_back(wanted[index].flag());
    }
  }
  return result;
}

std::string_view obstacle(const Method& method, const Graph& graph) {
  return method.obstacle == nullptr ? std::string_view() : method.obstacle(graph);
}

Choice choose_named(const Graph& graph, const TrainOptions& given) {
  const Method& method = **std::ranges::find(kMethods, given.method.value(), &Method::name);
  if (const std::string_view why = obstacle(method, graph); !why.empty()) {
    throw InputError(fmt::format("{} cannot run on this network: {}", method.name, why));
  }
  Fit result = fit(method, graph, given);
  if (!result.unused.empty()) {
    throw InputError(fmt::format("{}{} does not use {}; leave it out, or choose another --method",
                                 method.name, result.options.loss == "hs" ? " with --loss hs" : "",
                                 fmt::join(result.unused, " or ")));
  }
  return {method, std::move(result.options)};
}

Choice choose_automatically(const Graph& graph, const TrainOptions& given, const Control& control) {
  std::vector<std::pair<const Method*, std::string_view>> candidates;
  if (graph.relations.size() > 1) candidates.emplace_back(&kRhgan, "the network is typed");
  if (!graph.texts.empty()) candidates.emplace_back(&kDwlti, "nodes have text");
  if (candidates.empty()) candidates.emplace_back(&kDeepWalk, "the network has no types and no text");
  for (const Method* method : kMethods) candidates.emplace_back(method, "it uses all the given options");
  std::vector<std::string> unused;
  for (const auto& [method, reason] : candidates) {
    if (!obstacle(*method, graph).empty()) continue;
    Fit result = fit(*method, graph, given);
    if (result.unused.empty()) {
      control.note(fmt::format("auto chose {}, since {}", method->name, reason));
      return {*method, std::move(result.options)};
    }
    if (unused.empty()) unused = std::move(result.unused);
  }
  throw InputError(fmt::format("no method for this network uses {} with the other options; give a --method",
                               fmt::join(unused, " and ")));
}

}  // namespace

std::uint64_t row_bytes(std::uint64_t rows, const TrainOptions& options) {
  return rows * kernels::padded_width(count(options.dimensions)) * sizeof(float);
}

Choice choose_method(const Graph& graph, const TrainOptions& given, const Control& control) {
  if (graph.arc_count() == 0) throw InputError("the network has no edges to train on");
  return given.method.value_or("auto") == "auto" ? choose_automatically(graph, given, control)
                                                 : choose_named(graph, given);
}

}  // namespace amble
