#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "amble/train_options.h"
#include "methods/auto/profile.h"
#include "spectral/filters.h"

namespace amble {

inline constexpr std::size_t kUsualDimensions = 128;
inline constexpr std::size_t kRoleDimensions = 40;

/// The size of a part, and what it weighs in the vectors. A part of no dimensions is left out.
struct PartShape {
  std::size_t dimensions = 0;
  double weight = 0;
};

/// One round of subspace iteration: centre, filter, take some plain steps, and turn to principal components
/// U S^power.
struct Round {
  /// Only in the first round of a start on the hubs. The rows near them are so long that their mean would
  /// wipe out the others, whose axes would pass for rounding error. So it centres after the filter, at unit
  /// length.
  bool evens_rows = false;
  LowPass filter;
  /// Of (I + L) / 2, which removes what alternates between the two sides of a two-sided network.
  int half_steps = 0;
  /// Of L.
  int walk_steps = 0;
  double power = 1;
};

struct LinkPlan {
  PartShape shape;
  /// The columns that the rounds work on: padded, and at least the dimensions.
  std::size_t width = 0;
  std::vector<Round> rounds;
  /// Rows are multiplied by their nodes' degrees to this power when the principal axes are sought.
  double degree_power = 0;
  /// From 0 to 1: how far the random start is gathered on the hubs, and on the nodes that link to many of
  /// them.
  double hub_focus = 0;
  /// Neither the start nor the principal axes favour any node more than one with so many links.
  double most_hub_degree = std::numeric_limits<double>::infinity();
  /// Plain steps after the last round. Before them, rows are divided by their degrees to this power.
  int smoothing_steps = 0;
  double hub_damping = 0;
  /// What a round adds to Plan::work() besides its steps.
  double round_work = 0;

  /// From 0 to 1: how far the network is too small for faint differences between its nodes to mean anything.
  double smallness = 0;

  /// How many times it averages along the links.
  int steps() const;
};

struct ContentPlan {
  PartShape shape;
  std::size_t width = 0;
  /// Each round finds the directions of the content that suit the last one's result, and diffuses them.
  std::vector<Diffusion> rounds;
  double power = 1;
  /// A node's own content, and the mean of its neighbours' own, as parts that no diffusion blurs.
  PartShape own;
  PartShape neighbours;
  /// What a round adds to Plan::work() besides its steps.
  double round_work = 0;
};

/// All that `auto` or `spectral` will do, as plain data. The note, the memory estimate, the progress report
/// and the run all read it. Its weights and its cost vary smoothly with the profile.
struct Plan {
  std::size_t dimensions = 0;
  LinkPlan links;
  PartShape popularity;
  PartShape relations;
  PartShape roles;
  ContentPlan words;
  ContentPlan features;
  /// Whether DeepWalk goes on from the link part.
  bool refined = false;

  /// A measure of its time, in products of the network's matrix with one column.
  double work() const;
};

/// `options` has the method, and `dimensions` is the user's wish.
Plan make_plan(Profile profile, const TrainOptions& options, std::optional<std::int64_t> dimensions);

}  // namespace amble
