// Vectors by matrix factorisation, with no sampling. The links give the principal components of a sparse
// matrix of log transition probabilities (as in ProNE: Zhang et al., IJCAI 2019). Those are filtered along
// the links, turned to their components again, and smoothed. The text gives those of the TF-IDF rows after
// diffusion by personalised PageRank, which is applied as an operator and never formed. Memory: 1.6 rows a
// node, or with text 2.7 and 0.6 a distinct word; 12 bytes an arc, and 16 a word of text.

#include "methods/spectral.h"

#include <algorithm>
#include <cmath>

#include "kernels/simd.h"
#include "linalg/standardiser.h"
#include "linalg/svd.h"
#include "methods/method.h"
#include "spectral/diffused_text.h"
#include "spectral/graph_matrices.h"
#include "spectral/low_pass.h"

namespace amble {
namespace {

// Reports each product as a step of the stage.
Bfloat16Matrix reported_image(const Run& run, std::string_view stage, const LinearMap& map,
                              std::size_t dimensions) {
  const Control& control = run.control();
  Progress progress = {stage, "products", 0, kSvdProducts};
  const auto report = [&] {
    if (control.on_progress) control.on_progress(progress);
    ++progress.done;
  };
  const auto times = [&](const Bfloat16Matrix& basis, Bfloat16Matrix& image) {
    map.times(basis, image);
    report();
  };
  const auto transposed_times = [&](Bfloat16Matrix& image, Bfloat16Matrix& basis) {
    map.transposed_times(image, basis);
    report();
  };
  report();
  return leading_image({map.rows, map.columns, times, transposed_times}, dimensions, run.random(stage),
                       control);
}

// The text's weight, which is 1 unless linked nodes' texts are hardly more alike than any two. Then it must
// not drown the links: text with topics of its own weighs half as much again as they do, and mere names half.
float text_weight(const DiffusedText& text, float link_weight, const Control& control) {
  constexpr double kByChance = 0.08;
  constexpr double kBeyondDoubt = 0.2;
  constexpr double kTopical = 0.25;
  if (text.agreement() >= kBeyondDoubt) return 1;
  control.note("linked nodes' texts are little alike, so the text weighs less than usual");
  const double doubt = std::min((kBeyondDoubt - text.agreement()) / (kBeyondDoubt - kByChance), 1.0);
  const double unrelated = link_weight * (0.5 + std::clamp(text.coherence() / kTopical, 0.0, 1.0));
  return static_cast<float>(std::pow(std::min(unrelated, 1.0), doubt));
}

// Its leading image, and its weight.
std::pair<Bfloat16Matrix, float> text_image(const Run& run, std::size_t dimensions, float link_weight) {
  DiffusedText text(run.graph(), run.random("diffusion"), run.control());
  const float weight = text_weight(text, link_weight, run.control());
  const auto times = std::bind_front(&DiffusedText::times, &text);
  const auto transposed_times = std::bind_front(&DiffusedText::transposed_times, &text);
  return {reported_image(run, "text", {text.rows(), text.columns(), times, transposed_times}, dimensions),
          weight};
}

Matrix text_components(const Run& run, float link_weight) {
  const std::size_t dimensions = part_dimensions(run.graph(), run.options());
  const auto [image, weight] = text_image(run, dimensions, link_weight);
  // Stressing the leading components removes noise, of which there is more when texts are few.
  const double power = 2 - 0.4 * text_share(run.graph());
  Matrix components = principal_components(image, dimensions, power, run.control());
  set_row_lengths(components, weight);
  return components;
}

Matrix link_components(const Run& run) {
  Bfloat16Matrix image = link_image(run, count(run.options().dimensions));
  turn_to_components(image, 0.5, run.control());
  // A sharper filter would blur the few links to categories that typed networks have.
  const LowPass filter = {.highest_damped = 0.175F, .steps = run.graph().relations.size() > 1 ? 3 : 4};
  filter.apply(normalised_adjacency(run.graph()), image, run.control());
  Matrix components = principal_components(image, count(run.options().dimensions), 0.25, run.control());
  set_row_lengths(components, 1);
  return components;
}

TrainOptions defaults(const Graph& graph, const TrainOptions& /*given*/) {
  return {.dimensions = joined_dimensions(graph), .smooth = graph.texts.empty() ? 1 : 0};
}

std::uint64_t memory(const Graph& graph, const TrainOptions& options) {
  const std::uint64_t nodes = graph.node_count();
  const std::uint64_t image = nodes * image_width(count(options.dimensions)) * sizeof(kernels::Bfloat16);
  const std::uint64_t arcs = graph.arc_count() * (graph.directed ? 2 : 1);
  const std::uint64_t links = image + std::max(row_bytes(nodes, options), image + 12 * arcs);
  if (graph.texts.empty()) return links;
  const std::uint64_t coarse_rows = 3 * nodes + graph.texts.vocabulary.size();
  const std::uint64_t text =
      coarse_rows * image_width(part_dimensions(graph, options)) * sizeof(kernels::Bfloat16);
  return std::max(links, row_bytes(nodes, options) + text + 8 * arcs + 16 * graph.texts.words.size());
}

Matrix& train(Run& run) {
  return run.finished(kFinishedTable, [&] { return joined_with_text(run, link_components(run)); });
}

}  // namespace

std::int64_t joined_dimensions(const Graph& graph) {
  return !graph.texts.empty() && text_share(graph) < 0.5 ? 256 : 128;
}

std::size_t part_dimensions(const Graph& graph, const TrainOptions& options) {
  const std::size_t dimensions = count(options.dimensions);
  const std::size_t wanted = std::max(std::clamp<std::size_t>(dimensions, 64, 128), (dimensions + 1) / 2);
  return std::min(wanted, kernels::padded_width(graph.node_count()));
}

Bfloat16Matrix link_image(const Run& run, std::size_t dimensions) {
  const BothWays links = log_transitions(run.graph());
  const auto times = [&](const Bfloat16Matrix& basis, Bfloat16Matrix& image) {
    links.forward.multiply(basis, run.control(), image);
  };
  const auto transposed_times = [&](Bfloat16Matrix& image, Bfloat16Matrix& basis) {
    links.backward.multiply(image, run.control(), basis);
  };
  const std::size_t nodes = run.graph().node_count();
  return reported_image(run, "links", {nodes, nodes, times, transposed_times}, dimensions);
}

Matrix joined_with_text(const Run& run, Matrix links, float link_weight) {
  if (run.graph().texts.empty()) return links;
  // Where texts are rare, most nodes have only a faint echo of one, and their links must carry them.
  const float weight = std::max(link_weight, static_cast<float>(1.5 - 12 * text_share(run.graph())));
  set_row_lengths(links, weight);
  Matrix text = text_components(run, weight);
  return joint_components(std::move(links), std::move(text), count(run.options().dimensions), run.control());
}

const Method kSpectral = {"spectral", defaults, nullptr, memory, nullptr, train};

}  // namespace amble
