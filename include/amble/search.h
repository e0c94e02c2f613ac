#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"

// Questions to a model, which is only read. No answer depends on the number of threads.

namespace amble {

struct SimilarOptions {
  std::int64_t k = 10;
  std::optional<std::string> type;
  std::optional<bool> exact;
};

std::vector<Option> options_of(SimilarOptions& options);

struct Neighbour {
  /// An index into Graph::ids.
  NodeIndex node = kNoNode;
  float score = 0;
  bool operator==(const Neighbour&) const = default;
};

/// The index of each id, in one pass over the graph's ids. An unknown id is an InputError that suggests
/// close spellings.
std::vector<NodeIndex> find_nodes(const Graph& graph, std::span<const std::string> ids);
std::vector<NodeIndex> all_nodes(const Graph& graph);

/// A model's vectors in 16 bits: half as much memory again, for queries that come one by one. It changes no
/// result. It refers to nothing, and is safe to read from several threads.
struct SearchCopy;
std::shared_ptr<const SearchCopy> make_search_copy(const Model& model, const Control& control = {});

/// For each of `nodes`, the k others of highest cosine: best first, and the earlier node first among equals.
/// A node whose vector is zero is never offered, and has no neighbours itself. Unless options.exact decides,
/// thousands of queries to a large model go through an approximate index.
/// Hundreds of queries make a search copy for their own time, unless `copy` is one of this model.
std::vector<std::vector<Neighbour>> similar(const Model& model, std::span<const NodeIndex> nodes,
                                            const SimilarOptions& options = {}, const Control& control = {},
                                            const SearchCopy* copy = nullptr);

/// The k nodes of highest cosine with any vector. Throws InputError unless it is as long as the model's,
/// finite and not zero.
std::vector<Neighbour> similar_to_vector(const Model& model, std::span<const float> vector,
                                         const SimilarOptions& options = {}, const Control& control = {},
                                         const SearchCopy* copy = nullptr);

/// The k nodes nearest to where the nodes that use these words lie. Throws InputError if no node uses any.
std::vector<Neighbour> similar_to_text(const Model& model, std::string_view text,
                                       const SimilarOptions& options = {}, const Control& control = {});

struct PredictOptions {
  std::int64_t k = 10;
  std::optional<std::string> relation;
  std::optional<std::string> type;
  std::optional<bool> exact;
  bool incoming = false;
  bool known = false;
  bool explain = false;
};

std::vector<Option> options_of(PredictOptions& options);

struct LikelyLink {
  NodeIndex target = kNoNode;
  /// kNoRelation in a graph without relations.
  RelationIndex relation = kNoRelation;
  /// From 0 to 1. It depends on the two nodes and the relation alone.
  float score = 0;
  /// Whether the link runs from `target` to the node that asked.
  bool incoming = false;
  /// With PredictOptions::explain: up to three of the asking node's neighbours, or of its basket, that speak
  /// most for the link.
  std::vector<NodeIndex> because;
  bool operator==(const LikelyLink&) const = default;
};

/// For each of `nodes`, the k likeliest links that the graph lacks, best first. To ask more than once, or
/// about baskets and pairs, make a Predictor (predict.h).
std::vector<std::vector<LikelyLink>> predict(const Model& model, std::span<const NodeIndex> nodes,
                                             const PredictOptions& options = {}, const Control& control = {});

/// For use before the search: check_output(), and that the name suits save_ranking().
void check_save_ranking(const std::filesystem::path& path,
                        std::span<const std::filesystem::path> inputs = {});

/// Writes what similar() or predict() found for `nodes` as a table, whole or not at all: .csv, or with tabs
/// for .tsv, a pipe and "-".
void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<Neighbour>> found, const std::filesystem::path& path,
                  const Control& control = {});
void save_ranking(const Graph& graph, std::span<const NodeIndex> nodes,
                  std::span<const std::vector<LikelyLink>> found, const std::filesystem::path& path,
                  const Control& control = {});

}  // namespace amble
