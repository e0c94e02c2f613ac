// Vectors by matrix factorisation, with no sampling. The links give the principal components of a sparse
// matrix of log transition probabilities (as in ProNE: Zhang et al., IJCAI 2019), smoothed over neighbours.
// The text gives those of the TF-IDF rows after diffusion by personalised PageRank, which is applied as an
// operator and never formed. Memory: five rows a node, two a distinct word, and a copy of the arcs and of the
// texts.

#include "methods/spectral.h"

#include <algorithm>
#include <cmath>

#include "algebra/diffused_text.h"
#include "algebra/graph_matrices.h"
#include "algebra/principal_axes.h"
#include "algebra/standardiser.h"
#include "kernels/simd.h"
#include "methods/method.h"

namespace amble {
namespace {

// Reports a stage that is made of a known number of matrix products.
class ProductCounter {
 public:
  ProductCounter(const Control& control, std::string_view stage, std::size_t total)
      : control_(control), progress_{stage, "products", 0, total} {
    report();
  }
  Matrix counted(Matrix product) {
    ++progress_.done;
    report();
    return product;
  }

 private:
  void report() const {
    if (control_.on_progress) control_.on_progress(progress_);
  }
  const Control& control_;
  Progress progress_;
};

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

Matrix text_components(const Run& run, float link_weight) {
  ProductCounter counter(run.control(), "text", kSvdProducts);
  const DiffusedText text(run.graph(), run.random("diffusion"), run.control());
  // Stressing the leading components removes noise, of which there is more when texts are few.
  const double power = 2 - 0.4 * text_share(run.graph());
  Matrix components = principal_components(
      {text.columns(), [&](const Matrix& basis) { return counter.counted(text.times(basis)); },
       [&](const Matrix& image) { return counter.counted(text.transposed_times(image)); }},
      part_dimensions(run.graph(), run.options()), power, run.random("text"), run.control());
  set_row_lengths(components, text_weight(text, link_weight, run.control()));
  return components;
}

Matrix link_components(const Run& run) {
  const Control& control = run.control();
  ProductCounter counter(control, "links", kSvdProducts);
  const SparseMatrix links = log_transitions(run.graph());
  const SparseMatrix transposed = links.transposed();
  Matrix components = principal_components(
      {links.column_count, [&](const Matrix& basis) { return counter.counted(links.times(basis, control)); },
       [&](const Matrix& image) { return counter.counted(transposed.times(image, control)); }},
      count(run.options().dimensions), 0.5, run.random("links"), control);
  set_row_lengths(components, 1);
  return components;
}

TrainOptions defaults(const Graph& graph, const TrainOptions& /*given*/) {
  return {.dimensions = joined_dimensions(graph), .smooth = graph.texts.empty() ? 1 : 0};
}

std::uint64_t memory(const Graph& graph, const TrainOptions& options) {
  const std::uint64_t entries = graph.arc_count() + graph.texts.words.size();
  return row_bytes(5 * std::uint64_t{graph.node_count()} + 2 * graph.texts.vocabulary.size(), options) +
         16 * entries;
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

Matrix joined_with_text(const Run& run, Matrix links, float link_weight) {
  if (run.graph().texts.empty()) return links;
  // Where texts are rare, most nodes have only a faint echo of one, and their links must carry them.
  const float weight = std::max(link_weight, static_cast<float>(1.5 - 12 * text_share(run.graph())));
  set_row_lengths(links, weight);
  const Matrix text = text_components(run, weight);
  return principal_components({&text, &links}, count(run.options().dimensions), 1, run.control());
}

const Method kSpectral = {"spectral", defaults, nullptr, memory, nullptr, train};

}  // namespace amble
