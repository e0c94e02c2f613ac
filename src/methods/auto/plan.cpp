// Every setting of `auto` is in this file. Those that no formula gives were chosen by measuring the networks
// of docs/quality.md, and each depends on the profile through a ramp, never a threshold.

#include "methods/auto/plan.h"

#include <algorithm>
#include <cmath>

#include "base/ramp.h"
#include "kernels/simd.h"

namespace amble {
namespace {

// What a round takes besides its steps, in products of the network's matrix with one column. `entries` are
// those of any other sparse matrix that it multiplies by. Measured against an arc, a node costs a product
// about 3, and centring and turning its row a quarter for each column.
double round_work(const Profile& profile, std::size_t width, std::uint64_t entries) {
  const auto nodes = static_cast<double>(profile.nodes);
  const auto columns = static_cast<double>(width);
  return columns * (nodes * columns / 4 + static_cast<double>(entries)) /
         (static_cast<double>(profile.arcs) + 3 * nodes);
}

// --- Links ---

// How the link part is made for one shape of network. A network between the shapes gets a blend.
struct Recipe {
  // The logarithm of the factor by which a round raises the eigenvalue 1 above those of chance. Beyond about
  // 5, 16 bits could not hold the rest beside it.
  double log_gain;
  // How far below the eigenvalue of chance the filter begins to rise.
  double cutoff_margin;
  // Plain steps in each round but the last, and in the last.
  double early_walk_steps;
  double last_walk_steps;
  // The share of a full filter that the last round gets.
  double last_filter_share;
  // The powers of the first rounds, the last but one, and the last.
  double early_power;
  double late_power;
  double last_power;
  // A node counts in the principal axes by its degree to twice this power.
  double degree_power;
  double rounds = 4;
  // As in LinkPlan.
  double hub_focus = 0;
  double smoothing_steps = 0;
  double hub_damping = 0;
};

// With few links a node, communities of all sizes have eigenvalues near 1. It takes long filters to tell them
// from chance, and their order is worth keeping from round to round.
constexpr Recipe kSparse = {.log_gain = 3,
                            .cutoff_margin = 0.04,
                            .early_walk_steps = 0,
                            .last_walk_steps = 2,
                            .last_filter_share = 1,
                            .early_power = 0.9,
                            .late_power = 0.9,
                            .last_power = 0.8,
                            .degree_power = 0.75};
// With many, a few communities lie far above the others and would drown them, so the rounds nearly whiten.
// The last steps then average out the noise in nodes with few links.
constexpr Recipe kDense = {.log_gain = 5.4,
                           .cutoff_margin = 0.1,
                           .early_walk_steps = 1,
                           .last_walk_steps = 3,
                           .last_filter_share = 0,
                           .early_power = 0.1,
                           .late_power = 0.2,
                           .last_power = 0.55,
                           .degree_power = 0.45};
// Categories bring all nodes within two steps of each other, and their few directions would drown the rest.
// So the rounds whiten, and take no plain steps.
constexpr Recipe kCategories = {.log_gain = 4.6,
                                .cutoff_margin = 0.08,
                                .early_walk_steps = 0,
                                .last_walk_steps = 2,
                                .last_filter_share = 0,
                                .early_power = 0,
                                .late_power = 0.3,
                                .last_power = 0.6,
                                .degree_power = 0.65};

// In a large network, a community is a vanishing part of a start that is spread over all nodes, and would
// need ever more gain. So the start gathers on the hubs. Two rounds are then enough, and the plain steps come
// last, when the rows have unit length. The eigenvalues of chance end sharply, and need little margin.
constexpr Recipe kLargeSparse = {.log_gain = 4.4,
                                 .cutoff_margin = 0.02,
                                 .early_walk_steps = 0,
                                 .last_walk_steps = 0,
                                 .last_filter_share = 1,
                                 .early_power = 1,
                                 .late_power = 1,
                                 .last_power = 0.75,
                                 .degree_power = 0.75,
                                 .rounds = 2,
                                 .hub_focus = 1,
                                 .smoothing_steps = 2};
// With many links a node, a round costs little beside its steps, and all nearly whiten, as in kDense.
constexpr Recipe kLargeDense = {.log_gain = 5.4,
                                .cutoff_margin = 0.03,
                                .early_walk_steps = 0,
                                .last_walk_steps = 0,
                                .last_filter_share = 1,
                                .early_power = 0.1,
                                .late_power = 0.1,
                                .last_power = 0.5,
                                .degree_power = 0.5,
                                .hub_focus = 1,
                                .smoothing_steps = 1};
// A large network with many short cycles has more communities than the vectors have dimensions. None of those
// then holds noise, so all are kept more even. The broadest lie far above chance, among many finer ones, so
// this margin is negative, and a share of the way from chance to 1.
constexpr Recipe kCrowded = {.log_gain = 4.4,
                             .cutoff_margin = -0.45,
                             .early_walk_steps = 0,
                             .last_walk_steps = 0,
                             .last_filter_share = 1,
                             .early_power = 0.15,
                             .late_power = 0.15,
                             .last_power = 0.25,
                             .degree_power = 0.68,
                             .rounds = 2,
                             .hub_focus = 1,
                             .smoothing_steps = 2,
                             .hub_damping = 0.5};

// By the eigenvalue of chance: dense from about 45 links a node on, and sparse up to about 9.
constexpr Ramp kSparseness = {0.3, 0.65};
// With under four links a node a network is nearly a tree, and needs this much more gain.
constexpr Ramp kTreeLikeness = {0.85, 0.97};
constexpr double kTreeLogGain = 1.3;
// By the logarithm of the nodes over this many: the recipes for large networks take over by 160,000.
constexpr double kLargeNodes = 60000;
constexpr Ramp kLargeness = {0, 1};
// By the eigenvalue of chance: among those, dense from about 45 links a node on, and sparse up to about 20.
constexpr Ramp kLargeSparseness = {0.3, 0.46};
// A focused start goes by the cube of the degree. Beyond this many times a typical node's, what a few hubs
// spread would leave the others' own values no room in 16 bits. That is for a network of kLargeNodes. Hubs
// must stand out from the noise of all other nodes, so it grows with the root of their number.
constexpr double kMostHubExcess = 10;
// A start with less focus has rows of like lengths.
constexpr double kFocusForEvening = 0.3;
// By the closure beyond chance.
constexpr Ramp kSmallCommunities = {0.01, 0.04};
// By the share of the links that lead to categories.
constexpr Ramp kCrowdedByCategories = {0.03, 0.2};
// A cutoff nearer to 1 would take ever more steps, for communities too large to matter.
constexpr double kHighestCutoff = 0.95;
// A network of this size gets the full gain. A smaller one has less to filter out, and room for more detail.
constexpr double kFullGainNodes = 2500;
// By the eigenvalue of chance within the blocks of a network. Each plain step shrinks what is near it by that
// factor, so where it is small, several in a row would leave only rounding error.
constexpr Ramp kRoomForWalkSteps = {0.08, 0.22};
// By the nodes: it takes many for a faint pattern in the weights to stand out from their noise.
constexpr Ramp kLargeEnoughForFaintGroups = {16, 32};
// Short vectors converge slowly unless the rounds have columns to spare.
constexpr std::size_t kSpareColumns = 16;

// A node with e times a typical node's links has this much of the popularity part, beside links of length 1.
constexpr double kPopularityWeight = 0.26;
// Shorter vectors have no dimension to spare for it.
constexpr std::size_t kLeastDimensionsForPopularity = 16;

// A little less than the links, from which the part is made. It has that from 2% of category links on.
constexpr double kRelationWeight = 0.8;
constexpr Ramp kHasCategories = {0, 0.02};

Recipe blend(const Recipe& from, const Recipe& to, double share) {
  Recipe recipe = from;
  for (double Recipe::*field :
       {&Recipe::log_gain, &Recipe::cutoff_margin, &Recipe::early_walk_steps, &Recipe::last_walk_steps,
        &Recipe::last_filter_share, &Recipe::early_power, &Recipe::late_power, &Recipe::last_power,
        &Recipe::degree_power, &Recipe::rounds, &Recipe::hub_focus, &Recipe::smoothing_steps,
        &Recipe::hub_damping})
    recipe.*field = std::lerp(from.*field, to.*field, share);
  return recipe;
}

// Rounds a series of counts so that their total is off by half a step at most.
class Rounder {
 public:
  int operator()(double steps) {
    const double whole = std::round(owed_ += steps);
    owed_ -= whole;
    return static_cast<int>(whole);
  }

 private:
  double owed_ = 0;
};

LinkPlan plan_links(const Profile& profile, std::size_t dimensions) {
  // A node that is linked to nearly all others has no choice of neighbours, and so no noise from that choice.
  const double chance = chance_eigenvalue(profile.mean_degree / (1 - profile.density));
  Recipe recipe = blend(kDense, kSparse, kSparseness(chance));
  Recipe crowded = kCrowded;
  crowded.cutoff_margin *= 1 - chance;
  const Recipe large = blend(blend(kLargeDense, kLargeSparse, kLargeSparseness(chance)), crowded,
                             kSmallCommunities(profile.excess_closure) * kLargeSparseness(chance));
  recipe = blend(recipe, large, kLargeness(std::log(static_cast<double>(profile.nodes) / kLargeNodes)));
  recipe.log_gain += kTreeLogGain * kTreeLikeness(chance);
  recipe = blend(recipe, kCategories, kCrowdedByCategories(profile.category_share));

  const auto log_surplus = [](double nodes) { return std::log1p(nodes / kUsualDimensions); };
  const double gain_share =
      std::min(log_surplus(static_cast<double>(profile.nodes)) / log_surplus(kFullGainNodes), 1.0);
  const double cutoff = std::clamp(chance - recipe.cutoff_margin, 0.0, kHighestCutoff);
  const int rounds = static_cast<int>(std::lround(recipe.rounds));
  // A round's plain step gains 1 / chance, and the filter the rest. The whole rounds share that of a
  // fraction.
  const double filter_steps = recipe.rounds / rounds *
                              std::max(gain_share * recipe.log_gain + std::log(chance), 0.0) /
                              LowPass::log_gain_of_step(cutoff);

  LinkPlan plan = {.shape = {std::min(dimensions, profile.nodes), 1},
                   .degree_power = recipe.degree_power,
                   .hub_focus = recipe.hub_focus,
                   .smoothing_steps = static_cast<int>(std::lround(recipe.smoothing_steps)),
                   .hub_damping = recipe.hub_damping,
                   .smallness = 1 - kLargeEnoughForFaintGroups(static_cast<double>(profile.nodes))};
  if (plan.hub_focus > 0) {
    const double excess = kMostHubExcess * std::sqrt(static_cast<double>(profile.nodes) / kLargeNodes);
    plan.most_hub_degree = excess * profile.mean_degree / plan.hub_focus;
  }
  const std::size_t with_spares = std::min(plan.shape.dimensions + kSpareColumns, kUsualDimensions);
  plan.width = kernels::padded_width(std::max(plan.shape.dimensions, with_spares));
  Rounder filtered;
  Rounder walked;
  // The step that makes the starting rows serves as the first round's plain one.
  for (int round = 1; round < rounds; ++round) {
    plan.rounds.push_back({.evens_rows = round == 1 && recipe.hub_focus > kFocusForEvening,
                           .filter = {cutoff, filtered(filter_steps)},
                           .walk_steps = round == 1 ? 0 : walked(recipe.early_walk_steps),
                           .power = round + 1 < rounds ? recipe.early_power : recipe.late_power});
  }
  // Fewer steps at a higher power weigh the eigenvalues alike.
  const double room = kRoomForWalkSteps(chance_eigenvalue(profile.mean_degree / (1 - profile.closure)));
  const double walk_steps =
      std::round(std::lerp(std::min(recipe.last_walk_steps, 1.0), recipe.last_walk_steps, room));
  plan.rounds.push_back(
      {.filter = {cutoff, filtered(recipe.last_filter_share * filter_steps)},
       // A filter of two steps or more does their job.
       .half_steps = static_cast<int>(std::lround(std::max(2 - filter_steps, 0.0))),
       .walk_steps = static_cast<int>(walk_steps),
       .power = recipe.last_power * std::max(recipe.last_walk_steps, 1.0) / std::max(walk_steps, 1.0)});
  plan.round_work = round_work(profile, plan.width, 0);
  return plan;
}

// --- Content ---

// Content has seen the links as it diffused, so where all nodes have plenty it can outweigh them.
constexpr double kFullContentWeight = 3.3;
// By the terms of a typical holder: a name or a title says less than an abstract, and has only a share of
// that.
constexpr Ramp kPlenty = {5, 15};
constexpr double kScantShare = 0.21;
// By the agreement: below this, linked nodes' content is hardly more alike than any two nodes'.
constexpr Ramp kRelatedToLinks = {0.08, 0.2};
// Such content must not drown the links. Mere names weigh half as much, and by the coherence, content with
// topics of its own up to half as much again.
constexpr double kNamesWeight = 0.5;
constexpr Ramp kTopical = {0, 0.25};
// By the weight: a part that hardly counts gets few columns and steps, and at last none.
constexpr Ramp kWorthTheWork = {0, 0.5};
// Nodes without links need their content, however little it weighs.
constexpr double kLeastContentWeight = 0.03;

// The restart where all nodes have content that agrees with the links. The scarcer it is, the further it must
// travel to reach the others.
constexpr double kTrustingRestart = 0.22;
constexpr double kLowestRestart = 0.03;
// Where neighbours' content says nothing of a node's own, it hardly travels.
constexpr double kDistrustingRestart = 0.8;
constexpr Ramp kTrust = {0, 0.45};
// Diffusion takes this many times the mean length of its walks, 1 / restart, which covers five sixths of
// them.
constexpr double kDiffusionReach = 1.8;
constexpr double kMostDiffusionSteps = 20;
// The rounds before the last only find directions, for which shorter diffusions do.
constexpr int kContentRounds = 3;
constexpr double kEarlyDiffusionShare = 0.4;
// Stressing the leading components of words removes noise.
constexpr double kWordPower = 1.65;

// By the coverage. Where few nodes have content, the others must be told apart by their links, and the two
// parts cannot share dimensions.
constexpr Ramp kSharesDimensions = {0.35, 0.65};

std::size_t whole_lines(double columns) {
  return static_cast<std::size_t>(std::lround(columns / kernels::kLineFloats)) * kernels::kLineFloats;
}

// The restart of the diffusion. `distrust` is 1 where neighbours' content says nothing of a node's own.
double restart_for(const ContentProfile& content, double trusting_restart, double distrust) {
  return std::lerp(std::max(trusting_restart * content.coverage, kLowestRestart), kDistrustingRestart,
                   content.coverage * distrust * distrust);
}

ContentPlan plan_content(const ContentProfile& content, PartShape most, double restart, double power) {
  const double effort = kWorthTheWork(most.weight);
  const std::size_t least = content.unlinked_holders > 0 ? kernels::kLineFloats : 0;
  const std::size_t wanted = std::max(whole_lines(effort * static_cast<double>(most.dimensions)), least);
  const std::size_t dimensions = std::min({wanted, content.holders, content.terms});
  if (dimensions == 0) return {};
  ContentPlan plan = {.shape = {dimensions, std::max(most.weight, kLeastContentWeight)},
                      .width = kernels::padded_width(dimensions),
                      .power = power};
  const double steps = effort * std::min(kDiffusionReach / restart, kMostDiffusionSteps);
  Rounder diffused;
  for (int round = 1; round <= kContentRounds; ++round)
    plan.rounds.push_back({restart, diffused(round < kContentRounds ? kEarlyDiffusionShare * steps : steps)});
  return plan;
}

ContentPlan plan_words(const ContentProfile& words, std::size_t most_dimensions) {
  const double related =
      kFullContentWeight * std::sqrt(words.coverage) * std::lerp(kScantShare, 1, kPlenty(words.terms_each));
  const double unrelated = std::min(related, kNamesWeight + kTopical(words.coherence));
  const double weight = std::lerp(unrelated, related, kRelatedToLinks(words.agreement));
  return plan_content(words, {most_dimensions, weight},
                      restart_for(words, kTrustingRestart, 1 - kTrust(words.agreement)), kWordPower);
}

// --- Features ---

// By the agreement. Where neighbours are unlike, a node's own features, its neighbours' and its role each say
// something that a blend would lose, and weigh about as much as the links.
constexpr Ramp kNeighboursAlike = {0.1, 0.35};
constexpr double kNeighboursWeight = 0.7;
// Where they are alike, the features weigh this much, times their coverage to this power.
constexpr double kFullFeatureWeight = 2.8;
constexpr double kFeatureCoveragePower = 0.75;
// The user chose them, so a few count for more than a few words do.
constexpr double kScantFeatureShare = 0.4;
// By the degree: with many neighbours, a step or two averages out the noise, and more would only blur.
constexpr Ramp kManyNeighbours = {4, 30};
constexpr double kSparseFeatureRestart = 0.15;
constexpr double kDenseFeatureRestart = 0.3;
// Features have less noise to remove than words.
constexpr double kFeaturePower = 0.9;

// A part whose dimensions shrink to none with its weight.
PartShape side_part(double weight, std::size_t most_dimensions) {
  const auto most = static_cast<double>(most_dimensions);
  return {static_cast<std::size_t>(std::lround(kWorthTheWork(weight) * most)), weight};
}

void plan_features(const Profile& profile, std::size_t most_dimensions, Plan& plan) {
  const ContentProfile& features = profile.features;
  const double unlike = 1 - kNeighboursAlike(features.agreement);
  const double presence = std::pow(features.coverage, kFeatureCoveragePower);
  const double alike = kFullFeatureWeight * std::lerp(kScantFeatureShare, 1, kPlenty(features.terms_each));
  const double restart =
      std::lerp(kSparseFeatureRestart, kDenseFeatureRestart, kManyNeighbours(profile.mean_degree));
  plan.features = plan_content(features, {most_dimensions, presence * std::lerp(alike, 1, unlike)},
                               restart_for(features, restart, unlike), kFeaturePower);
  const std::size_t dimensions = plan.features.shape.dimensions;
  if (dimensions == 0) return;
  plan.features.own = side_part(presence * unlike, dimensions);
  plan.features.neighbours = side_part(presence * unlike * kNeighboursWeight, dimensions);
  if (plan.features.own.dimensions > 0) plan.roles = {kRoleDimensions, presence * unlike};
}

}  // namespace

int LinkPlan::steps() const {
  int steps = (hub_focus > 0 ? 2 : 1) + smoothing_steps;
  for (const Round& round : rounds) steps += round.filter.steps + round.half_steps + round.walk_steps;
  return steps;
}

double Plan::work() const {
  std::size_t columns = links.width * links.steps();
  // Drawing the start and standardising the end each take about half of a round.
  double rounds = links.round_work * static_cast<double>(links.rounds.size() + 1);
  for (const ContentPlan* content : {&words, &features}) {
    for (const Diffusion& round : content->rounds) columns += content->width * round.steps;
    if (content->neighbours.dimensions > 0) columns += content->width;
    rounds += content->round_work * static_cast<double>(content->rounds.size());
  }
  return static_cast<double>(columns) + rounds;
}

Plan make_plan(Profile profile, const TrainOptions& options, std::optional<std::int64_t> dimensions) {
  Plan plan = {.dimensions = static_cast<std::size_t>(dimensions.value_or(kUsualDimensions)),
               .refined = options.num_walks && options.epochs > 0};
  if (options.task == "roles") {
    plan.roles = {kRoleDimensions, 1};
    if (!dimensions) plan.dimensions = kRoleDimensions;
    return plan;
  }
  // A part has the usual dimensions at most, unless more are needed to fill the vectors.
  const std::size_t usual = std::min(plan.dimensions, kUsualDimensions);
  const std::size_t of_content = std::max({usual, kUsualDimensions / 2, plan.dimensions / 2});
  plan.words = plan_words(profile.words, of_content);
  plan_features(profile, of_content, plan);
  plan.words.round_work = round_work(profile, plan.words.width, 2 * profile.words.entries);
  plan.features.round_work = round_work(profile, plan.features.width, 2 * profile.features.entries);
  const std::size_t content = std::max(plan.words.shape.dimensions, plan.features.shape.dimensions);
  if (!dimensions) {
    const std::size_t room = profile.nodes - std::min(profile.nodes, kUsualDimensions);
    const double coverage = std::max(profile.words.coverage, profile.features.coverage);
    plan.dimensions +=
        whole_lines((1 - kSharesDimensions(coverage)) * static_cast<double>(std::min(content, room)));
  }
  if (plan.dimensions >= kLeastDimensionsForPopularity) plan.popularity = {1, kPopularityWeight};
  const std::size_t left = plan.dimensions - std::min(plan.dimensions, content);
  plan.links = plan_links(profile, std::max(left, usual) - plan.popularity.dimensions);
  if (profile.category_share > 0 && options.method != "spectral")
    plan.relations = {plan.links.shape.dimensions, kRelationWeight * kHasCategories(profile.category_share)};
  return plan;
}

}  // namespace amble
