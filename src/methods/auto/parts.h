#pragma once

#include <functional>
#include <vector>

#include "linalg/tall_products.h"
#include "methods/auto/plan.h"
#include "train/row_layout.h"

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
  /// Told the columns of each product with the network's matrix.
  std::function<void(std::size_t)> count_work;

  Filters filters(std::size_t width) const {
    return {sources.transitions, control, std::bind_front(count_work, width)};
  }
};

/// The link part lets a connected component of fewer nodes shrink towards a point, as one community.
inline constexpr NodeIndex kLeastCentredComponent = 32;

/// Places nodes near those that they are linked to. It starts from the rows of `start` that are not zero, if
/// there is one.
Part link_part(const LinkPlan& plan, const Workshop& workshop, const TallView* start);

/// One dimension: how many links a node has, as the logarithm of their ratio to a typical node's. It brings
/// hubs nearer to each other, as they are likelier to be linked.
Part popularity_part(PartShape shape, const Sources& sources);

/// Places hubs near hubs and brokers near brokers, wherever they are.
Part role_part(PartShape shape, const Sources& sources);

/// Places nodes near those whose content, and whose neighbours' content, is like theirs. The first part is
/// the diffused one, and any others that the plan has follow.
std::vector<Part> content_parts(const ContentPlan& plan, const Content& content, const Part& links,
                                const Workshop& workshop);

/// The parts side by side, each times its weight, in a table of this layout. If they have more dimensions
/// than it, their leading principal components. Each row that is not zero has a length of 1.
Matrix join(const std::vector<Part>& parts, const RowLayout& layout, const Control& control);

/// The table must outlive the view.
TallView view_of(const Matrix& table, const RowLayout& layout);

/// Turns the vectors, which changes no distance between them, to lie as near as they can to the given ones.
void align(Matrix& table, const TallView& given, const RowLayout& layout, const Control& control);

}  // namespace amble
