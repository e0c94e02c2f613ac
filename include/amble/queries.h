#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/predict.h"
#include "amble/read.h"

// Asking a Predictor with users' names and files, and writing its answers. A name that is no node is left out
// with a note. It is an InputError only if there are names and none of them is a node.

namespace amble {

/// Which end of the links some names stand at.
enum class End : std::uint8_t { kSource, kTarget };

/// Finds nodes by name, through an index that it makes after a few searches. It is safe to share between
/// threads, and the graph must outlive it.
class NodeFinder {
 public:
  explicit NodeFinder(const Graph& graph);
  NodeFinder(NodeFinder&& other) noexcept;
  NodeFinder& operator=(NodeFinder&& other) noexcept;
  ~NodeFinder();

  const Graph& graph() const;

  /// The node with this id or title, or kNoNode. Where every id is "TYPE:ID", a bare ID is that of `type`,
  /// or, unless it is a number, that of the only type that has it.
  NodeIndex find(std::string_view name, std::string_view type = {}) const;
  /// The nodes of the names that have one. `what` is for messages: "the basket".
  std::vector<NodeIndex> find_all(std::span<const std::string> names, std::string_view type,
                                  std::string_view what, const Control& control = {}) const;

  /// The type that bare ids have at this end, where there are two; otherwise empty.
  std::string_view type_at(End end) const;
  /// The type that bare ids have in a column of this name, such as "user_id"; empty if it names none.
  std::string_view type_of_column(std::string_view name) const;

 private:
  friend class OpenModel;
  NodeFinder(const Graph& graph, std::vector<std::string> id_prefixes);

  struct Index;
  std::unique_ptr<Index> index_;
};

/// The distinct queries of a table with `source` and optionally `relation`, in order. Rows whose relation is
/// unknown are left out too. Of the options, this and the next two use only the encoding.
std::vector<Query> read_queries(const NodeFinder& finder, const Input& table, const ReadOptions& options = {},
                                const Control& control = {});

/// Sets candidates.among from a list of ids, or a table's column of them. Bare ids are of `type`, unless the
/// column's name says otherwise.
void read_among(const NodeFinder& finder, const Input& list, std::string_view type, Candidates& candidates,
                const ReadOptions& options = {}, const Control& control = {});

/// Adds such a list to candidates.excluded, or a table of pairs to candidates.excluded_pairs: both ways
/// round, unless the graph is directed.
void read_excluded(const NodeFinder& finder, const Input& list, std::string_view type, Candidates& candidates,
                   const ReadOptions& options = {}, const Control& control = {});

/// The relation's name, with "^-1" if it is asked from its far end. Without relations it is "link^-1" from
/// the far end of a directed graph, and otherwise empty.
std::string relation_name(const Graph& graph, RelationIndex relation, bool incoming);

/// Whether the answers to these queries need that name beside them.
bool names_relations(const Graph& graph, std::span<const Query> queries, const PredictOptions& options);

/// Takes the answers to the queries from number `first` on.
using OnAnswers = std::function<void(std::size_t first, std::span<const std::vector<LikelyLink>> answers)>;

/// Predictor::predict() for any number of queries: it holds the answers to a few thousand at a time, and
/// hands them on in order.
void predict_in_batches(const Predictor& predictor, std::span<const Query> queries,
                        const PredictOptions& options, const Candidates& candidates, const Control& control,
                        const OnAnswers& on_answers);

/// Writes those answers as save_ranking() does, and returns how many rows there are.
std::uint64_t save_predicted(const Predictor& predictor, const Graph& graph, std::span<const Query> queries,
                             const std::filesystem::path& path, const PredictOptions& options = {},
                             const Candidates& candidates = {}, const Control& control = {});

/// read_edge_rows() in the terms of a graph, as read_change() reads: bare ids get the graph's prefixes, and a
/// first row that names one of its nodes is no header.
EdgeRows read_pairs(const Graph& graph, const Inputs& tables, const ReadOptions& options = {},
                    const Control& control = {});

/// Each link of the graph once, the way round that it was given where the graph knows that.
EdgeRows own_links(const Graph& graph);

/// Predictor::score() for each row; NaN where an id or the relation is unknown.
std::vector<float> score_pairs(const Predictor& predictor, const Graph& graph, const EdgeRows& rows,
                               const Control& control = {});

/// Writes source, target, score and any relation, as save_ranking() does. NaN is an empty cell.
void save_scores(const EdgeRows& rows, std::span<const float> scores, const std::filesystem::path& path,
                 const Control& control = {});

}  // namespace amble
