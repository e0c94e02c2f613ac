#include "update/role_placer.h"

#include <algorithm>

#include "linalg/normalise.h"
#include "methods/auto/parts.h"
#include "search/nearest.h"

namespace amble {
namespace {

// Enough to even out an old node whose role the change has altered, and few enough for a rare role.
constexpr std::size_t kModels = 5;

Matrix roles_of(const Graph& graph, const Control& control) {
  const Part part = role_part({kRoleDimensions, 1}, Sources(graph, control));
  Matrix roles(part.rows.rows(), part.rows.columns());
  for (std::size_t node = 0; node < roles.rows(); ++node) part.rows.read(node, roles.row(node));
  return roles;
}

}  // namespace

RolePlacer::RolePlacer(const Graph& graph, const Matrix& table, std::span<const NodeIndex> placed,
                       std::span<const NodeIndex> asked, const Control& control)
    : places_(asked.size(), table.columns()) {
  const Matrix roles = roles_of(graph, control);
  std::vector<NodeIndex> candidates;
  std::ranges::copy_if(placed, std::back_inserter(candidates),
                       [&](NodeIndex node) { return !is_zero(roles.row(node)); });
  std::vector<const float*> queries;
  for (const NodeIndex node : asked) {
    rows_[node] = queries.size();
    queries.push_back(roles.row(node).data());
  }
  if (candidates.empty()) return;
  const auto is_other = [&](std::size_t query, NodeIndex candidate) { return asked[query] != candidate; };
  const auto average = [&](std::size_t query, const std::vector<Neighbour>& nearest) {
    const std::span<float> place = places_.row(query);
    for (const Neighbour& like : nearest)
      kernels::add_scaled(table.row(like.node).data(), 1, place.size(), place.data());
    if (!nearest.empty()) normalise(place, length_of(table.row(nearest.front().node)));
  };
  find_nearest({roles, candidates, queries, std::min(kModels, candidates.size()), is_other}, std::nullopt,
               control, average);
}

bool RolePlacer::place(NodeIndex node, std::span<float> vector) const {
  std::ranges::copy(places_.row(rows_.at(node)), vector.begin());
  return !is_zero(vector);
}

}  // namespace amble
