// The default. It filters `spectral`'s image of the links for as long as the network's sparseness calls for,
// and takes the principal components. Walks refine those only where that pays: DWLTI's for short texts, and
// DeepWalk's in a small, sparse network. Then come smoothing, a part for the relations if some lead to
// categories, and the text as `spectral` adds it.
//
// Memory: 1.6 rows a node and 12 bytes an arc, 2 rows with categories, or with text what `spectral` takes.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/dense.h"
#include "linalg/standardiser.h"
#include "linalg/svd.h"
#include "methods/dwlti.h"
#include "methods/skip_gram.h"
#include "methods/spectral.h"
#include "spectral/components.h"
#include "spectral/graph_matrices.h"
#include "spectral/low_pass.h"
#include "spectral/relation_means.h"

namespace amble {
namespace {

constexpr float kNeighbourWeight = 6;
constexpr float kRelationWeight = 0.85F;
// From this share of the links on, categories bring all nodes so close that long filtering would blur them.
constexpr double kManyCategoryLinks = 0.15;
// A network of fewer nodes has room for all its detail in the vectors.
constexpr NodeIndex kFewNodes = 500;

// Short texts share too few words for a factorisation to see much, so DWLTI learns from them too, and weighs
// more against the factorisation the shorter they are. 0 where it does not.
float dwlti_weight(const Graph& graph) {
  if (graph.texts.empty()) return 0;
  const float words = static_cast<float>(graph.texts.words.size()) / static_cast<float>(count_texts(graph));
  return words > 16 ? 0 : std::min(12 / words, 1.5F);
}

// Walks add a little to the prediction of links in sparse networks, which is worth having while it is cheap.
bool suits_deepwalk(const Graph& graph) {
  return graph.texts.empty() && !graph.directed && graph.node_count() <= 10000 &&
         graph.arc_count() < 8ULL * graph.node_count();
}

TrainOptions defaults(const Graph& graph, const TrainOptions& given) {
  TrainOptions options = {.dimensions = joined_dimensions(graph)};
  const bool short_texts = dwlti_weight(graph) > 0;
  if (short_texts || suits_deepwalk(graph) || given.num_walks || given.walk_length || given.window) {
    const double for_texts = std::clamp(6 * std::sqrt(20000.0 / graph.node_count()), 2.0, 6.0);
    options.num_walks = short_texts ? std::llround(for_texts) : 2;
    options.walk_length = 40;
    options.window = 5;
  }
  return options;
}

std::size_t link_dimensions(const Graph& graph, const TrainOptions& options) {
  return graph.texts.empty() ? count(options.dimensions) : part_dimensions(graph, options);
}

std::uint64_t memory(const Graph& graph, const TrainOptions& options) {
  TrainOptions of_links = options;
  of_links.dimensions = static_cast<std::int64_t>(link_dimensions(graph, options));
  const std::uint64_t links = row_bytes(graph.node_count(), of_links);
  const std::uint64_t vectors = row_bytes(graph.node_count(), options);
  const std::uint64_t smoothing = links * 3 / 2 + 8 * graph.arc_count() * (graph.directed ? 2 : 1);
  const bool joins = !graph.texts.empty() || category_share(graph) > 0;
  // Vectors that are not as wide as the parts need a table of their own.
  const std::uint64_t joining = joins ? 2 * links + (vectors == links ? 0 : vectors) : 0;
  return std::max({smoothing, joining, kSpectral.memory(graph, of_links)});
}

class Recipe {
 public:
  explicit Recipe(Run& run)
      : run_(run),
        graph_(run.graph()),
        dimensions_(link_dimensions(graph_, run.options())),
        components_(graph_),
        category_share_(category_share(graph_)),
        chance_(chance_eigenvalue(components_.mean_degree())),
        schedule_(schedule()),
        filter_(LowPass::with_gain(std::clamp(chance_ - 0.05, 0.1, 0.95), schedule_.log_gain)) {}

  std::string plan() const {
    std::string text =
        fmt::format("auto filters a factorisation of the links over {} steps, for {:.1f} links a node",
                    schedule_.rounds * filter_.steps, components_.mean_degree());
    if (const TrainOptions& options = run_.options(); options.num_walks) {
      text += fmt::format("; refines it by {} ({} walks of {} from each node)",
                          dwlti_weight(graph_) > 0 ? "DWLTI" : "DeepWalk", options.num_walks.value(),
                          options.walk_length.value());
    }
    if (category_share_ > 0) text += "; adds a part for each relation, since some lead to categories";
    if (!graph_.texts.empty()) {
      text += fmt::format("; and joins words spread along the links, since {} of {} nodes have text",
                          count_texts(graph_), graph_.node_count());
    }
    return text;
  }

  Matrix link_vectors() {
    Matrix vectors = run_.options().num_walks ? refined() : filtered();
    smooth(vectors, run_.options().num_walks ? 1 : schedule_.smoothing_steps);
    if (schedule_.evens_out && !run_.options().num_walks) vectors = evened_out(std::move(vectors));
    if (category_share_ == 0) return vectors;
    Matrix means = relation_means(graph_, vectors, kRelationWeight);
    return joint_components(std::move(vectors), std::move(means), dimensions_, run_.control());
  }

 private:
  struct Schedule {
    int rounds;
    /// Of each round's filter.
    double log_gain;
    int smoothing_steps;
    bool evens_out = false;
  };

  bool is_light() const { return category_share_ >= kManyCategoryLinks; }
  Schedule schedule() const {
    if (is_light()) return {.rounds = 1, .log_gain = 2, .smoothing_steps = 1};
    if (graph_.node_count() < kFewNodes) return {.rounds = 1, .log_gain = 5, .smoothing_steps = 2};
    if (chance_ > 0.5) return {.rounds = 3, .log_gain = 5, .smoothing_steps = 2};
    return {.rounds = 4, .log_gain = 3, .smoothing_steps = 3, .evens_out = true};
  }

  // Weights are mostly counts with a long tail, and the heaviest links would keep the filter to themselves.
  SparseMatrix links() const { return normalised_adjacency(graph_, Weights::kRoots); }

  // In rounds, since 16 bits cannot hold what is left beside a component's mean after a long filter.
  Bfloat16Matrix filtered_image() const {
    Bfloat16Matrix image = link_image(run_, dimensions_);
    const SparseMatrix matrix = links();
    for (int round = 0; round < schedule_.rounds; ++round) {
      components_.centre(image);
      filter_.apply(matrix, image, run_.control());
    }
    return image;
  }

  Matrix filtered() const {
    // In a dense network the leading components dwarf the others, which need raising more.
    const double power = is_light() ? 0.3 : std::clamp(0.8 * chance_, 0.25, 0.5);
    Matrix vectors = principal_components(filtered_image(), dimensions_, power, run_.control());
    set_row_lengths(vectors, 1);
    components_.set_apart(vectors, dimensions_, run_.random("components"));
    return vectors;
  }

  Matrix refined() {
    if (!run_.state().parameters.tables.contains(kNodeTable)) {
      Matrix start = filtered();
      run_.table(kNodeTable, start.rows(), run_.layout(dimensions_),
                 [&](Matrix& table) { table = std::move(start); });
    }
    Matrix& trained = dwlti_weight(graph_) > 0 ? train_dwlti_part(run_, dimensions_)
                                               : train_deepwalk_part(run_, dimensions_);
    // What follows changes the table, and no checkpoint could resume from the middle of it.
    run_.save();
    Matrix vectors = std::move(trained);
    run_.state().parameters = {};
    return vectors;
  }

  // Adds to each row its neighbours' rows, and standardises the table before and after.
  void smooth(Matrix& table, int steps) const {
    const Array<TypeIndex> kinds = node_kinds(graph_);
    const SparseMatrix matrix = links();
    Bfloat16Matrix before(table.rows(), table.columns());
    standardise(table, kinds);
    for (int step = 0; step < steps; ++step) {
      before.assign(table);
      matrix.multiply(before, run_.control(), [&](std::size_t first, std::span<float> around) {
        kernels::add_scaled(around.data(), kNeighbourWeight, around.size(), table.row(first).data());
      });
    }
    standardise(table, kinds);
  }

  // Smoothing over many links leaves little but the leading components. This raises the others again.
  Matrix evened_out(Matrix table) const {
    set_row_lengths(table, 1);
    Bfloat16Matrix coarse(table.rows(), table.columns());
    coarse.assign(table);
    table = {};
    table = principal_components(coarse, dimensions_, 0.6, run_.control());
    standardise(table, node_kinds(graph_));
    return table;
  }

  Run& run_;
  const Graph& graph_;
  std::size_t dimensions_;
  LargeComponents components_;
  double category_share_;
  double chance_;
  Schedule schedule_;
  LowPass filter_;
};

Matrix& train(Run& run) {
  Recipe recipe(run);
  run.control().note(recipe.plan());
  return run.finished(kFinishedTable, [&] {
    return joined_with_text(run, recipe.link_vectors(), std::max(kLinkWeight, dwlti_weight(run.graph())));
  });
}

}  // namespace

const Method kAuto = {"auto", defaults, nullptr, memory, nullptr, train};

}  // namespace amble
