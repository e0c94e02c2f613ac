// Chebyshev-filtered subspace iteration (Zhou and Saad, 2007) on the lazy walk, stopped early. Random columns
// are filtered until what varies slowly along the links is left. Two departures keep that from collapsing:
//
// - Rows are scaled to unit length in every round. True eigenvectors gather on a few loosely attached nodes,
//   and would leave the others nothing.
// - Each round turns the columns to U S^power with a power below 1. A direction that the filter raises far
//   above the rest, such as which of two barely linked countries a node is in, loses part of its lead each
//   round, and takes one column rather than the precision of all.

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "linalg/pca.h"
#include "linalg/standardiser.h"
#include "methods/auto/parts.h"

namespace amble {
namespace {

// A direction with this many times the variance of all later ones is plain to see, and leaves them plain too.
constexpr double kMostLead = 4;
// Given vectors get this much noise, so that they need not span all the columns.
constexpr float kStartNoise = 0.1F;

// Filtering draws each component to one point, and would in time hide the communities within. So each large
// one is centred on its own, which lets all of them use all the columns, and they are moved apart at the end.
class LargeComponents {
 public:
  explicit LargeComponents(const ConnectedComponents& components) {
    std::vector<std::uint16_t> numbers(components.sizes.size(), RowGroups::kNone);
    for (std::size_t component = 0; component < numbers.size(); ++component) {
      const NodeIndex size = components.sizes[component];
      if (size < kLeastCentredComponent || sizes_.size() == RowGroups::kNone) continue;
      numbers[component] = static_cast<std::uint16_t>(sizes_.size());
      sizes_.push_back(size);
    }
    // Without any, the whole network is centred as one.
    if (sizes_.empty()) return;
    groups_.resize(components.of_node.size());
    std::ranges::transform(components.of_node, groups_.begin(), [&](NodeIndex own) { return numbers[own]; });
  }

  void centre(TallMatrix& rows) const { standardise(rows, {groups_}); }

  // Adds a random direction to the rows of each, as long as the share of their nodes that lie in the others.
  void set_apart(Part& part, const Workshop& workshop) const {
    if (sizes_.size() < 2) return;
    double nodes = 0;
    for (const NodeIndex size : sizes_) nodes += size;
    // The least key of a component mostly stays the least as it changes.
    std::vector<std::uint64_t> keys(sizes_.size(), std::numeric_limits<std::uint64_t>::max());
    for (std::size_t node = 0; node < groups_.size(); ++node) {
      if (groups_[node] != RowGroups::kNone)
        keys[groups_[node]] = std::min(keys[groups_[node]], workshop.sources.key_of(node));
    }
    Matrix places(sizes_.size(), part.rows.columns());
    for (std::size_t group = 0; group < sizes_.size(); ++group) {
      Random random = workshop.random.stream("components").stream(keys[group]);
      for (float& value : places.row(group).first(part.shape.dimensions)) value = random.unit() - 0.5F;
      normalise(places.row(group), static_cast<float>(1 - sizes_[group] / nodes));
    }
    part.rows.edit_rows([&](std::size_t node, std::span<float> row) {
      if (groups_[node] != RowGroups::kNone)
        kernels::add_scaled(places.row(groups_[node]).data(), 1, row.size(), row.data());
    });
  }

 private:
  std::vector<std::uint16_t> groups_;
  std::vector<NodeIndex> sizes_;
};

// The random columns are spent on the well-linked nodes, around which the large communities lie, rather than
// on the many small ones. Four nodes a column share the greatest weight, so that no few hubs take all.
void weigh_by_degree(TallMatrix& rows, const Transitions& transitions) {
  std::vector<float> degrees(rows.rows());
  for (std::size_t node = 0; node < degrees.size(); ++node)
    degrees[node] = static_cast<float>(transitions.degree(node) + 1);
  const auto last =
      degrees.begin() + static_cast<std::ptrdiff_t>(std::min(4 * rows.columns(), degrees.size() - 1));
  std::ranges::nth_element(degrees, last, std::greater());
  rows.edit_rows([&, most = *last](std::size_t node, std::span<float> row) {
    scale(row, std::min(static_cast<float>(transitions.degree(node) + 1), most));
  });
}

TallMatrix starting_rows(const LinkPlan& plan, const Workshop& workshop, const TallView* start) {
  TallMatrix rows(workshop.sources.graph.node_count(), plan.width);
  rows.fill_gaussian(workshop.random.stream("links"), std::bind_front(&Sources::key_of, &workshop.sources));
  if (start == nullptr) {
    weigh_by_degree(rows, workshop.sources.transitions);
    return rows;
  }
  rows.edit_rows([&](std::size_t node, std::span<float> row) {
    const std::span<float> given = thread_scratch(Scratch::kRow, start->columns);
    start->read(node, given);
    normalise(row, kStartNoise);
    normalise(given);
    for (std::size_t column = 0; column < given.size(); ++column) row[column % row.size()] += given[column];
  });
  return rows;
}

// How much each row counts in the principal axes: those of well-linked nodes more, since they are less noisy.
std::vector<float> row_weights(const Sources& sources, double degree_power) {
  std::vector<float> weights(sources.graph.node_count());
  parallel_blocks(weights.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      const auto links = static_cast<double>(sources.transitions.degree(node));
      weights[node] = static_cast<float>(std::sqrt(sources.say_of(node)) * std::pow(links + 1, degree_power));
    }
  });
  return weights;
}

// Centring and scaling blow up any difference between nodes, however faint: of ten customers who bought the
// same, one who lacks an item would become the others' opposite. So all rows get a common direction, which is
// the longer the less of the rows survives a step along the links. Of real communities, four fifths or more
// does.
void restore_common_direction(Part& part, double smallness, const Workshop& workshop) {
  constexpr double kCommunityEigenvalue = 0.8;
  // This keeps the cosines under about .99, so that faint differences still order the nodes.
  constexpr double kLeastEigenvalue = 0.28;
  const Transitions& transitions = workshop.sources.transitions;
  TallMatrix means(part.rows.rows(), part.rows.columns());
  transitions.neighbour_means(part.rows, means, workshop.control);
  const auto energy = [](const TallMatrix& rows) {
    std::vector<float> values(rows.rows() * rows.columns());
    rows.read(0, values);
    return double{kernels::dot(values.data(), values.data(), values.size())};
  };
  const double eigenvalue = std::max(std::sqrt(energy(means) / energy(part.rows)), kLeastEigenvalue);
  const double length = smallness * std::max(std::pow(kCommunityEigenvalue / eigenvalue, 2) - 1, 0.0);
  part.rows.edit_rows([&](std::size_t node, std::span<float> row) {
    if (transitions.degree(node) == 0) return;
    row[part.shape.dimensions - 1] += static_cast<float>(length);
    scale(row, static_cast<float>(1 / std::sqrt(1 + length * length)));
  });
}

}  // namespace

Part link_part(const LinkPlan& plan, const Workshop& workshop, const TallView* start) {
  const Sources& sources = workshop.sources;
  const LargeComponents components(sources.components);
  const std::vector<float> weights = row_weights(sources, plan.degree_power);
  Part part = {starting_rows(plan, workshop, start), plan.shape};
  TallMatrix& rows = part.rows;
  Filters filters = workshop.filters(plan.width);
  filters.average_neighbours(rows);
  for (const Round& round : plan.rounds) {
    components.centre(rows);
    filters.apply(round.filter, rows);
    filters.walk(round.half_steps, rows, 0.5F);
    filters.walk(round.walk_steps, rows);
    const std::size_t kept = &round == &plan.rounds.back() ? plan.shape.dimensions : plan.width;
    to_unit_principal_components(rows, weights, kept, round.power, kMostLead, workshop.control);
  }
  components.set_apart(part, workshop);
  standardise(rows, {sources.kinds});
  if (plan.smallness > 0) restore_common_direction(part, plan.smallness, workshop);
  return part;
}

Part popularity_part(PartShape shape, const Sources& sources) {
  const auto log_degree = [&](std::size_t node) {
    return std::log1p(static_cast<float>(sources.transitions.degree(node)));
  };
  const RowGroups kinds = {sources.kinds};
  std::vector<double> totals(kinds.count());
  std::vector<double> linked(kinds.count());
  for (std::size_t node = 0; node < sources.graph.node_count(); ++node) {
    totals[kinds[node]] += log_degree(node);
    linked[kinds[node]] += sources.transitions.degree(node) > 0 ? 1 : 0;
  }
  Part part = {TallMatrix(sources.graph.node_count(), kernels::kLineFloats), shape};
  part.rows.edit_rows([&](std::size_t node, std::span<float> row) {
    if (sources.transitions.degree(node) > 0)
      row[0] = log_degree(node) - static_cast<float>(totals[kinds[node]] / linked[kinds[node]]);
  });
  return part;
}

}  // namespace amble
