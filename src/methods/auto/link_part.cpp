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
// A giant hands its starting row to so many that it would swamp their own. So beyond this many times the
// links of the most favoured, a node's row shrinks again as it has grown.
constexpr float kGiantExcess = 24;
constexpr std::size_t kNodesInTask = 16384;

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
    if (sizes_.empty() || numbers.size() == 1) return;
    groups_.resize(components.of_node.size());
    parallel_blocks(groups_.size(), kNodesInTask, [&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) groups_[node] = numbers[components.of_node[node]];
    });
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

// The degree that so many nodes exceed, or the least.
std::size_t degree_at_rank(const Transitions& transitions, std::size_t rank) {
  const auto keep_highest = [rank](std::vector<std::size_t>& degrees) {
    const auto last = degrees.begin() + static_cast<std::ptrdiff_t>(std::min(rank, degrees.size() - 1));
    std::ranges::nth_element(degrees, last, std::greater());
    degrees = {degrees.begin(), last + 1};
  };
  std::vector<std::vector<std::size_t>> blocks(transitions.node_count() / kNodesInTask + 1);
  parallel_blocks(transitions.node_count(), kNodesInTask, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t> degrees;
    for (std::size_t node = begin; node < end; ++node) degrees.push_back(transitions.degree(node));
    keep_highest(degrees);
    blocks[begin / kNodesInTask].assign(degrees.begin(), degrees.end());
  });
  std::vector<std::size_t> highest;
  for (const std::vector<std::size_t>& block : blocks)
    highest.insert(highest.end(), block.begin(), block.end());
  keep_highest(highest);
  return highest.back();
}

// The random columns are spent on the well-linked nodes, around which the large communities lie, rather than
// on the many small ones. Four nodes a column share the greatest weight, so that no few hubs take all.
float hub_degree(const LinkPlan& plan, const Transitions& transitions) {
  return static_cast<float>(
      std::min(static_cast<double>(degree_at_rank(transitions, 4 * plan.width) + 1), plan.most_hub_degree));
}

TallMatrix random_rows(const LinkPlan& plan, float most, const Workshop& workshop) {
  const Transitions& transitions = workshop.sources.transitions;
  TallMatrix rows = workshop.matrix(plan.width);
  rows.fill_rows([&, stream = workshop.random.stream("links")](std::size_t node, std::span<float> row) {
    workshop.draw(stream, node, row);
    const auto links = static_cast<float>(transitions.degree(node) + 1);
    const float restraint = std::min(kGiantExcess * static_cast<float>(plan.most_hub_degree) / links, 1.0F);
    scale(row, restraint * restraint *
                   std::pow(std::min(links / most, 1.0F), static_cast<float>(1 + plan.hub_focus)));
  });
  return rows;
}

TallMatrix given_rows(const LinkPlan& plan, const Workshop& workshop, const TallMatrix& start) {
  TallMatrix rows = workshop.matrix(plan.width);
  rows.fill_rows([&, stream = workshop.random.stream("links")](std::size_t node, std::span<float> row) {
    workshop.draw(stream, node, row);
    const std::span<float> given = thread_scratch(Scratch::kRow, start.columns());
    start.read(node, given);
    normalise(row, kStartNoise);
    normalise(given);
    for (std::size_t column = 0; column < given.size(); ++column) row[column % row.size()] += given[column];
  });
  return rows;
}

// How much a row counts in the principal axes: that of a well-linked node more, since it is less noisy.
float row_weight(const Sources& sources, const LinkPlan& plan, std::size_t node) {
  const double links =
      std::min(static_cast<double>(sources.transitions.degree(node) + 1), plan.most_hub_degree);
  return std::sqrt(static_cast<float>(sources.say_of(node))) *
         std::pow(static_cast<float>(links), static_cast<float>(plan.degree_power));
}

// Averages rows of unit length, so that each neighbour has one vote however sure it is of its place.
void smooth(TallMatrix& rows, const LinkPlan& plan, const Transitions& transitions, Filters& filters) {
  if (plan.hub_damping > 0) {
    rows.edit_rows([&](std::size_t node, std::span<float> row) {
      scale(row, std::pow(static_cast<float>(transitions.degree(node) + 1),
                          static_cast<float>(-plan.hub_damping)));
    });
  }
  rows.edit_panels(
      [&](Panel& panel, std::size_t /*first_column*/) { filters.walk(plan.smoothing_steps, panel); });
  rows.normalise_rows();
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
  TallMatrix means = part.rows.copy();
  Filters filters(transitions, workshop.control, [](std::size_t /*columns*/) {});
  means.edit_panels([&](Panel& panel, std::size_t /*first_column*/) { filters.average_neighbours(panel); });
  const auto energy = [&](const TallMatrix& rows) {
    const Matrix gram = gram_matrix(TallView::of(rows), workshop.control);
    double trace = 0;
    for (std::size_t column = 0; column < gram.rows(); ++column) trace += gram.row(column)[column];
    return trace;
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

Part link_part(const LinkPlan& plan, const Workshop& workshop, const TallMatrix* start) {
  const Sources& sources = workshop.sources;
  const LargeComponents components(sources.components);
  const float most = hub_degree(plan, sources.transitions);
  Part part = {start == nullptr ? random_rows(plan, most, workshop) : given_rows(plan, workshop, *start),
               plan.shape};
  TallMatrix& rows = part.rows;
  workshop.count_work(plan.round_work / 2);
  Filters filters = workshop.filters();
  const auto first_steps = [&](Panel& panel, std::size_t /*first_column*/) {
    if (plan.hub_focus > 0) filters.average_neighbours(panel, {static_cast<float>(plan.hub_focus), most});
    filters.average_neighbours(panel);
  };
  if (!plan.rounds.front().evens_rows) rows.edit_panels(first_steps);
  for (const Round& round : plan.rounds) {
    if (!round.evens_rows) components.centre(rows);
    rows.edit_panels([&](Panel& panel, std::size_t first_column) {
      if (round.evens_rows) first_steps(panel, first_column);
      filters.apply(round.filter, panel);
      filters.walk(round.half_steps, panel, 0.5F);
      filters.walk(round.walk_steps, panel);
    });
    if (round.evens_rows) {
      rows.normalise_rows();
      components.centre(rows);
    }
    const std::size_t kept = &round == &plan.rounds.back() ? plan.shape.dimensions : plan.width;
    to_unit_principal_components(rows, std::bind_front(row_weight, std::cref(sources), std::cref(plan)), kept,
                                 round.power, kMostLead, workshop.control);
    workshop.count_work(plan.round_work);
  }
  if (plan.smoothing_steps > 0) smooth(rows, plan, sources.transitions, filters);
  components.set_apart(part, workshop);
  standardise(rows, {sources.kinds});
  if (plan.smallness > 0) restore_common_direction(part, plan.smallness, workshop);
  workshop.count_work(plan.round_work / 2);
  return part;
}

Part popularity_part(PartShape shape, const Workshop& workshop) {
  const Sources& sources = workshop.sources;
  const auto log_degree = [&](std::size_t node) {
    return std::log(static_cast<float>(sources.transitions.degree(node) + 1));
  };
  const RowGroups kinds = {sources.kinds};
  const auto show = [&](std::size_t begin, std::size_t end, Standardiser::Sums& sums) {
    for (std::size_t node = begin; node < end; ++node) sums[kinds[node]].add(std::array{log_degree(node)});
  };
  const Standardiser::Sums sums = Standardiser::sums_of(kinds.count(), 1, sources.graph.node_count(), show);
  Part part = {workshop.matrix(kernels::kLineFloats), shape};
  part.rows.fill_rows([&](std::size_t node, std::span<float> row) {
    std::ranges::fill(row, 0.0F);
    const Standardiser::Moments& linked = sums[kinds[node]];
    if (sources.transitions.degree(node) > 0)
      row[0] = log_degree(node) - static_cast<float>(linked.sum[0] / linked.count);
  });
  return part;
}

}  // namespace amble
