// Vectors by matrix factorisation, with no sampling. The links give the principal components of a sparse
// matrix of log transition probabilities (as in ProNE: Zhang et al., IJCAI 2019), smoothed over neighbours.
// The text gives those of the TF-IDF rows after diffusion by personalised PageRank, which is applied as an
// operator and never formed. Memory: five rows a node, two a distinct word, and a copy of the arcs and of the
// texts.

#include "methods/spectral.h"

#include <algorithm>

#include "algebra/diffused_text.h"
#include "algebra/graph_matrices.h"
#include "algebra/principal_axes.h"
#include "algebra/standardiser.h"
#include "kernels/simd.h"
#include "methods/method.h"

namespace amble {
namespace {

constexpr float kLinkWeight = 0.3F;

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

Matrix text_components(const Run& run) {
  ProductCounter counter(run.control(), "text", kSvdProducts);
  const DiffusedText text(run.graph(), run.random("diffusion"), run.control());
  // Stressing the leading components removes noise, of which there is more when texts are few.
  const double power = 2 - 0.4 * text_share(run.graph());
  return principal_components(
      {text.columns(), [&](const Matrix& basis) { return counter.counted(text.times(basis)); },
       [&](const Matrix& image) { return counter.counted(text.transposed_times(image)); }},
      part_dimensions(run.graph(), run.options()), power, run.random("text"), run.control());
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

Matrix joined_with_text(const Run& run, Matrix links) {
  if (run.graph().texts.empty()) return links;
  Matrix text = text_components(run);
  set_row_lengths(text, 1);
  // Where texts are rare, most nodes have only a faint echo of one, and their links must carry them.
  set_row_lengths(links, std::max(kLinkWeight, static_cast<float>(1.5 - 12 * text_share(run.graph()))));
  return principal_components({&text, &links}, count(run.options().dimensions), 1, run.control());
}

const Method kSpectral = {"spectral", defaults, nullptr, memory, nullptr, train};

}  // namespace amble
