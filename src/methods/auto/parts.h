#pragma once

#include <functional>
#include <vector>

#include "kernels/neural.h"
#include "linalg/tall_products.h"
#include "methods/auto/plan.h"

/// The sources of signal that are joined into `auto`'s vectors.
namespace amble {

/// A row for each node, of about unit length, or zero where the source says nothing of the node. The columns
/// past its dimensions are zero.
struct Part {
  TallMatrix rows;
  PartShape shape;
};

/// What making a part needs besides its plan.
struct Workshop {
  const Sources& sources;
  const Control& control;
  Random random;
  /// Null for a process that is alone.
  Collective* ranks;
  /// Told of work that is done, in the units of Plan::work().
  std::function<void(double)> count_work;

  /// Zeros, with a row for each node.
  TallMatrix matrix(std::size_t width) const { return {sources.graph.node_count(), width, ranks}; }
  Filters filters() const {
    // The other ranks have filtered as many columns meanwhile.
    return {sources.transitions, control,
            [this](std::size_t columns) { count_work(static_cast<double>(columns * size_of(ranks))); }};
  }
  /// Draws the row from N(0, 1). Its values depend on the stream and the node's id alone.
  void draw(Random stream, std::size_t node, std::span<float> row) const {
    kernels::fill_gaussian(stream.stream(sources.key_of(node)).bits(), row);
  }
};

/// The link part lets a connected component of fewer nodes shrink towards a point, as one community.
inline constexpr NodeIndex kLeastCentredComponent = 32;

/// Places nodes near those that they are linked to. It starts from the rows of `start` that are not zero, if
/// there is one.
Part link_part(const LinkPlan& plan, const Workshop& workshop, const TallMatrix* start);

/// One dimension: how many links a node has, as the logarithm of their ratio to a typical node's. It brings
/// hubs nearer to each other, as they are likelier to be linked.
Part popularity_part(PartShape shape, const Workshop& workshop);

/// Places hubs near hubs and brokers near brokers, wherever they are.
Part role_part(PartShape shape, const Sources& sources, Collective* ranks = nullptr);

/// Places nodes near those whose content, and whose neighbours' content, is like theirs. The first part is
/// the diffused one, and any others that the plan has follow.
std::vector<Part> content_parts(const ContentPlan& plan, const Content& content, const Part& links,
                                const Workshop& workshop);

/// The parts side by side, each times its weight. If they have more than so many `dimensions`, their leading
/// principal components. Each row that is not zero has a length of 1. The result keeps the parts, and works
/// its rows out as they are read, so they never are a table of floats. Its columns are not padded.
TallView join(std::vector<Part> parts, std::size_t dimensions, const Control& control);

}  // namespace amble
