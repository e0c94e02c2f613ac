#include "spectral/transitions.h"

#include <algorithm>
#include <cmath>

namespace amble {
namespace {

double weight_of(const kernels::SparseRows& arcs, std::uint64_t arc) {
  if (arcs.values == nullptr) return 1;
  return arcs.roots ? std::sqrt(arcs.values[arc]) : arcs.values[arc];
}

}  // namespace

template <class Visit>
void Transitions::for_each_link(std::size_t node, Visit visit) const {
  for (const kernels::SparseRows& arcs : directions()) {
    for (std::uint64_t arc = arcs.offsets[node]; arc < arcs.offsets[node + 1]; ++arc)
      visit(arcs.columns[arc], weight_of(arcs, arc));
  }
}

Transitions::Transitions(const Graph& graph, std::span<const float> weights, bool undirected)
    : row_scales_(graph.node_count()) {
  kernels::SparseRows& forwards = directions_[0];
  forwards = {graph.offsets, graph.targets.data(), weights.empty() ? nullptr : weights.data(), undirected,
              row_scales_.data()};
  if (undirected && graph.directed) {
    backwards_ = SparseMatrix::transpose_of(forwards, graph.node_count());
    const kernels::SparseRows arcs = backwards_.view();
    directions_[direction_count_++] = {arcs.offsets, arcs.columns,       arcs.values,
                                       undirected,   row_scales_.data(), kernels::Write::kAdd};
  }
  for_each_row_range(graph.offsets, {}, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      double total = weights.empty() ? static_cast<double>(degree(node)) : 0;
      if (!weights.empty()) for_each_link(node, [&](NodeIndex /*other*/, double weight) { total += weight; });
      // The bound keeps the scale finite where weights are as small as a float can be.
      row_scales_[node] = total > 0 ? static_cast<float>(std::min(1 / total, 1e38)) : 0;
    }
  });
}

double Transitions::effective_degree(std::size_t node) const {
  if (directions_[0].values == nullptr || degree(node) == 0) return static_cast<double>(degree(node));
  double squares = 0;
  for_each_link(node, [&](NodeIndex /*other*/, double weight) { squares += weight * weight; });
  return 1 / (squares * row_scales_[node] * row_scales_[node]);
}

std::pair<const kernels::SparseRows&, std::uint64_t> Transitions::find(std::size_t node,
                                                                       std::size_t link) const {
  const auto& [forwards, backwards] = directions_;
  const std::uint64_t ahead = forwards.offsets[node + 1] - forwards.offsets[node];
  if (link < ahead) return {forwards, forwards.offsets[node] + link};
  return {backwards, backwards.offsets[node] + link - ahead};
}

NodeIndex Transitions::neighbour(std::size_t node, std::size_t link) const {
  const auto [arcs, arc] = find(node, link);
  return arcs.columns[arc];
}

bool Transitions::are_linked(NodeIndex first, NodeIndex second) const {
  return std::ranges::any_of(directions(), [&](const kernels::SparseRows& arcs) {
    return std::binary_search(arcs.columns + arcs.offsets[first], arcs.columns + arcs.offsets[first + 1],
                              second);
  });
}

// Of many links it draws a few alike and chooses by weight among those, so that a hub costs no more than any
// node.
NodeIndex Transitions::random_neighbour(NodeIndex node, Random& random) const {
  constexpr std::size_t kCandidates = 16;
  NodeIndex chosen = kNoNode;
  double total = 0;
  const std::size_t links = degree(node);
  const std::size_t candidates = directions_[0].values == nullptr ? 1 : std::min(links, kCandidates);
  for (std::size_t draw = 0; draw < candidates; ++draw) {
    const auto [arcs, arc] = find(node, candidates == links ? draw : random.below(links));
    const double weight = weight_of(arcs, arc);
    total += weight;
    if (random.fine_unit() * total < weight) chosen = arcs.columns[arc];
  }
  return chosen;
}

void Transitions::neighbour_means(std::size_t begin, std::size_t end, const float* table,
                                  kernels::Precision precision, std::size_t width, float* means) const {
  for (const kernels::SparseRows& arcs : directions())
    kernels::multiply_sparse(some_rows(arcs, begin, end), table, precision, width, means);
}

template <class FactorsOf>
void Transitions::blend(const Panel& rows, FactorsOf factors_of, float other, const Panel& others,
                        Panel& result, const Control& control) const {
  const std::size_t width = rows.columns();
  for_each_row_range(directions_[0].offsets, control, [&](std::size_t begin, std::size_t end) {
    std::array<kernels::Blend::Factors, kRangeRows>
        factors;  // NOLINT(*-member-init): the loop sets those in use
    for (std::size_t node = begin; node < end; ++node)
      factors[node - begin] = factors_of(static_cast<float>(degree(node)));
    const kernels::Blend last = {factors.data(), rows.row(begin), other, others.row(begin),
                                 result.row(begin)};
    float* partial = thread_scratch(Scratch::kProduct, kRangeRows * width).data();
    for (const kernels::SparseRows& arcs : directions()) {
      kernels::multiply_sparse(some_rows(arcs, begin, end), rows.row(0), width, partial,
                               &arcs == &directions().back() ? &last : nullptr);
    }
  });
}

void Transitions::neighbour_means(const Panel& rows, DegreeFactor factor, Panel& means,
                                  const Control& control) const {
  const auto factors_of = [factor](float links) {
    if (factor.power == 0) return kernels::Blend::Factors{1, 0};
    const float capped = std::min(links, factor.most);
    // A root would take longer than the node's links do.
    return kernels::Blend::Factors{factor.power == 1 ? capped : std::pow(capped, factor.power), 0};
  };
  blend(rows, factors_of, 0, rows, means, control);
}

void Transitions::step(const Panel& rows, Step factors, const Panel& others, Panel& result,
                       const Control& control) const {
  const auto factors_of = [factors](float links) {
    const float stay = factors.walked / (links + 1);
    return kernels::Blend::Factors{factors.walked - stay, factors.own + stay};
  };
  blend(rows, factors_of, factors.other, others, result, control);
}

}  // namespace amble
