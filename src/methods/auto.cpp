// The default: no one method, but parts that each see something else, joined by their principal components.
// LINE's first order sees a node's own links, and DeepWalk its wider surroundings; both are smoothed. In a
// typed network each relation then adds a part of equal weight. Text comes from `spectral`, and short texts
// also from DWLTI in DeepWalk's place.
//
// Memory: 2.5 rows a node and 8 bytes an arc, or with text what `spectral` takes.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "algebra/graph_matrices.h"
#include "algebra/principal_axes.h"
#include "algebra/relation_means.h"
#include "algebra/standardiser.h"
#include "kernels/dense.h"
#include "methods/dwlti.h"
#include "methods/line.h"
#include "methods/skip_gram.h"
#include "methods/spectral.h"

namespace amble {
namespace {

constexpr float kNeighbourWeight = 6;

// The share of a small network's training that each node gets. Where most nodes have text, links matter less.
double effort(const Graph& graph) {
  return std::clamp(std::sqrt(20000.0 / graph.node_count()) * (text_share(graph) > 0.5 ? 0.5 : 1), 0.3, 1.0);
}

// Against LINE's 1. Where nodes have few links, those say too little alone.
float walk_weight(const Graph& graph) {
  return std::clamp(8 * static_cast<float>(graph.node_count()) / static_cast<float>(graph.arc_count()), 0.5F,
                    2.5F);
}

// Short texts share too few words for a factorisation to see much, so DWLTI takes DeepWalk's place, and
// weighs more against the factorisation the shorter they are. 0 where it does not.
float dwlti_weight(const Graph& graph) {
  if (graph.texts.empty()) return 0;
  const float words = static_cast<float>(graph.texts.words.size()) / static_cast<float>(count_texts(graph));
  return words > 24 ? 0 : std::min(12 / words, 1.5F);
}

TrainOptions defaults(const Graph& graph, const TrainOptions& /*given*/) {
  // Among many links a walk soon forgets where it began, so more walks serve better than a wide window.
  const bool dense = graph.arc_count() > 32ULL * graph.node_count();
  return {.dimensions = joined_dimensions(graph),
          .num_walks = dense ? 20 : 10,
          .walk_length = std::llround(80 * effort(graph)),
          .window = dense ? 5 : 10,
          .edge_samples = std::llround(2 * effort(graph) * static_cast<double>(usual_edge_samples(graph)))};
}

std::uint64_t memory(const Graph& graph, const TrainOptions& options) {
  const std::uint64_t nodes = graph.node_count();
  const std::uint64_t parts = nodes * kernels::padded_width(part_dimensions(graph, options)) * sizeof(float);
  const std::uint64_t smoothing = parts * 5 / 2 + 8 * graph.arc_count() * (graph.directed ? 2 : 1);
  // Vectors that are not as wide as a part need a table of their own.
  const std::uint64_t vectors = row_bytes(nodes, options);
  const std::uint64_t joining = vectors == parts ? 0 : std::max(2 * parts, vectors) + vectors;
  return std::max({smoothing, joining, graph.texts.empty() ? 0 : kSpectral.memory(graph, options)});
}

std::string plan(const Graph& graph, const TrainOptions& options) {
  std::string text = fmt::format("auto joins {} ({} walks of {} from each node) and LINE ({} links drawn)",
                                 dwlti_weight(graph) > 0 ? "DWLTI" : "DeepWalk", options.num_walks.value(),
                                 options.walk_length.value(), options.edge_samples.value());
  if (graph.relations.size() > 1) text += "; a part for each relation, since the network is typed";
  if (!graph.texts.empty()) {
    text += fmt::format("; and words spread along the links, since {} of {} nodes have text",
                        count_texts(graph), graph.node_count());
  }
  return text;
}

// Adds to each row its neighbours' rows, and standardises the table before and after.
void smooth_parts(const Run& run, std::span<const TypeIndex> kinds, std::array<Matrix, 2>& parts) {
  const SparseMatrix links = normalised_adjacency(run.graph());
  CoarseMatrix before(parts[0].rows(), parts[0].columns());
  for (Matrix& table : parts) {
    standardise(table, kinds);
    before.assign(table);
    links.multiply(before, run.control(), [&](std::size_t first, std::span<float> around) {
      kernels::add_scaled(around.data(), kNeighbourWeight, around.size(), table.row(first).data());
    });
    standardise(table, kinds, &table == parts.data() ? walk_weight(run.graph()) : 1);
  }
}

Matrix link_vectors(Run& run) {
  const Graph& graph = run.graph();
  const std::size_t dimensions = count(run.options().dimensions);
  const std::size_t part = part_dimensions(graph, run.options());
  Matrix& walked = dwlti_weight(graph) > 0 ? train_dwlti_part(run, part) : train_deepwalk_part(run, part);
  Matrix& drawn = train_first_order(run, part, run.options().edge_samples.value());
  // What follows changes the tables, and no checkpoint could resume from the middle of it.
  run.save();
  std::array parts = {std::move(walked), std::move(drawn)};
  run.state().parameters = {};

  const Array<TypeIndex> kinds = node_kinds(graph);
  smooth_parts(run, kinds, parts);
  Matrix vectors = joint_components(std::move(parts[0]), std::move(parts[1]), dimensions, run.control());
  standardise(vectors, kinds);
  if (graph.relations.size() <= 1) return vectors;
  Matrix means = relation_means(graph, vectors);
  return joint_components(std::move(vectors), std::move(means), dimensions, run.control());
}

Matrix& train(Run& run) {
  run.control().note(plan(run.graph(), run.options()));
  return run.finished(kFinishedTable, [&] {
    return joined_with_text(run, link_vectors(run), std::max(kLinkWeight, dwlti_weight(run.graph())));
  });
}

}  // namespace

const Method kAuto = {"auto", defaults, nullptr, memory, nullptr, train};

}  // namespace amble
