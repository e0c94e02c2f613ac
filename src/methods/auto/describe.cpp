#include "methods/auto/describe.h"

#include <fmt/format.h>

namespace amble {
namespace {

std::string weight_in_words(double weight) {
  if (weight >= 1.15) return fmt::format("{:.1f} times as much as the links", weight);
  return weight > 0.85 ? "about as much as the links"
                       : fmt::format("{:.0f}% as much as the links", 100 * weight);
}

void add_part(PlanSummary& summary, const std::string& name, PartShape shape) {
  if (shape.dimensions == 0) return;
  summary.figures.emplace_back(name + ".dimensions", shape.dimensions);
  summary.figures.emplace_back(name + ".weight", shape.weight);
}

// `name` is "text" or "features".
void add_content(PlanSummary& summary, const std::string& name, std::size_t nodes,
                 const ContentProfile& profile, const ContentPlan& plan) {
  summary.figures.insert(summary.figures.end(), {{"profile." + name + ".coverage", profile.coverage},
                                                 {"profile." + name + ".agreement", profile.agreement},
                                                 {"profile." + name + ".coherence", profile.coherence}});
  add_part(summary, name, plan.shape);
  add_part(summary, "own_" + name, plan.own);
  add_part(summary, "neighbours_" + name, plan.neighbours);
  if (plan.shape.dimensions == 0) {
    summary.steps.push_back(fmt::format(
        "No use is made of the {}: next to nothing there is shared by some nodes and not by others{}.", name,
        name == "text" ? ", apart from phrases that unrelated nodes repeat" : ""));
    return;
  }
  const bool travels = plan.rounds.back().restart < 0.5 && plan.own.weight < plan.shape.weight / 2;
  summary.steps.push_back(fmt::format(
      "{} of {} nodes have {} to learn from, weighted {}. {}", profile.holders, nodes, name,
      weight_in_words(plan.shape.weight),
      travels ? fmt::format("Each node also takes on the {} of the nodes around it.", name)
              : fmt::format("Linked nodes have little {} in common, so each keeps mostly to its own.",
                            name == "text" ? name : "of them")));
}

}  // namespace

PlanSummary describe(const Profile& profile, const Plan& plan, const TrainOptions& options) {
  PlanSummary summary = {.figures = {{"dimensions", plan.dimensions},
                                     {"profile.mean_degree", profile.mean_degree},
                                     {"profile.density", profile.density},
                                     {"profile.closure", profile.closure},
                                     {"profile.category_share", profile.category_share}}};
  add_part(summary, "links", plan.links.shape);
  add_part(summary, "popularity", plan.popularity);
  add_part(summary, "relations", plan.relations);
  add_part(summary, "roles", plan.roles);
  const bool by_links = plan.links.shape.dimensions > 0;
  if (by_links) {
    summary.figures.emplace_back("links.steps", plan.links.steps());
    summary.steps.push_back(
        fmt::format("Each node is placed near its neighbours, of which a typical node has {:.0f}, by "
                    "averaging along the links "
                    "{} times.",
                    profile.mean_degree, plan.links.steps()));
  }
  if (plan.refined) {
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
  }
  if (by_links && profile.has_text) add_content(summary, "text", profile.nodes, profile.words, plan.words);
  if (by_links && profile.has_features)
    add_content(summary, "features", profile.nodes, profile.features, plan.features);
  if (plan.roles.dimensions > 0) {
    summary.steps.push_back(
        fmt::format("Nodes are {}compared by their roles: how many links they and their neighbours have, and "
                    "how closely those "
                    "are knit.{}",
                    by_links ? "also " : "",
                    by_links ? "" : " Where a node lies, its text and its features play no part."));
  }
  if (options.task == "links") {
    summary.steps.push_back(fmt::format(
        "From that start the vectors learn to rank links by their dot products: first in a few short trials "
        "that are judged on hidden links, and then in {} passes over all of them.",
        *options.epochs));
  }
  if (options.smooth > 0)
    summary.steps.emplace_back("Last, each node's vector is blended with those of the nodes around it.");
  return summary;
}

}  // namespace amble
