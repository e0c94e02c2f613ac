#include "methods/auto/describe.h"

#include <fmt/format.h>

namespace amble {
namespace {

std::string weight_in_words(double weight) {
  if (weight >= 1.15) return fmt::format("{:.1f} times as much as the links", weight);
  return weight > 0.85 ? "about as much as the links"
                       : fmt::format("{:.0f}% as much as the links", 100 * weight);
}

std::string words_step(const Profile& profile, const ContentPlan& plan) {
  if (plan.shape.dimensions == 0)
    return "The text is left out: next to none of it is shared between nodes, apart from repeated phrases.";
  const bool alike = plan.rounds.back().restart < 0.5;
  return fmt::format(
      "{} of {} nodes have text, which counts {}. {}", profile.words.holders, profile.nodes,
      weight_in_words(plan.shape.weight),
      alike ? "Each node also takes on the words of those around it."
            : "Linked nodes' texts are little alike, so each node keeps mostly to its own words.");
}

}  // namespace

PlanSummary describe(const Profile& profile, const Plan& plan, const TrainOptions& options) {
  PlanSummary summary;
  summary.steps.push_back(
      fmt::format("Each node is placed near its neighbours, of which a typical node has {:.0f}, by averaging "
                  "along the links {} times.",
                  profile.mean_degree, plan.links.steps()));
  summary.figures = {{"dimensions", plan.dimensions},
                     {"work", plan.work()},
                     {"profile.mean_degree", profile.mean_degree},
                     {"profile.density", profile.density},
                     {"profile.closure", profile.closure},
                     {"profile.category_share", profile.category_share},
                     {"links.dimensions", plan.links.shape.dimensions},
                     {"links.weight", plan.links.shape.weight},
                     {"links.steps", plan.links.steps()}};
  if (options.epochs > 0) {
    summary.steps.push_back(
        fmt::format("DeepWalk refines that, on random walks of {} steps, {} from each node.",
                    *options.walk_length, *options.num_walks * *options.epochs));
  }
  if (plan.relations.dimensions > 0) {
    summary.steps.push_back(
        fmt::format("{:.0f}% of the links lead to categories, so each of a node's relations gets an equal "
                    "say, however few "
                    "links it has.",
                    100 * profile.category_share));
    summary.figures.emplace_back("relations.weight", plan.relations.weight);
  }
  if (profile.has_text) {
    summary.steps.push_back(words_step(profile, plan.words));
    summary.figures.insert(summary.figures.end(), {{"profile.words.coverage", profile.words.coverage},
                                                   {"profile.words.agreement", profile.words.agreement},
                                                   {"profile.words.coherence", profile.words.coherence},
                                                   {"words.dimensions", plan.words.shape.dimensions},
                                                   {"words.weight", plan.words.shape.weight}});
  }
  if (options.smooth > 0)
    summary.steps.emplace_back("Last, each node's vector is blended with those of the nodes around it.");
  return summary;
}

}  // namespace amble
