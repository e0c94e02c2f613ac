#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/compose.h"
#include "io/graph/dense_matrix.h"
#include "io/graph/edge_plan.h"
#include "io/graph/edge_shares.h"
#include "io/graph/matrix_market.h"
#include "io/graph/opened_input.h"
#include "io/graph/recency.h"
#include "io/graph/sides.h"

namespace amble {

class FeatureReader;

/// What all the edge inputs of one network share.
struct EdgeContext {
  const ReadOptions& options;
  const Control& control;
  std::string_view extra_column;
  /// The graph that the inputs are a change to, or null.
  const Graph* known = nullptr;
  /// Whether the option node_columns is meant for the nodes of a GraphML file.
  bool graphml_has_node_columns = true;
  /// Whether one input is the whole network, and so cannot have a key for an end.
  bool whole_network = false;
  /// Whether the inputs hold all the network's ids, against which an odd one can be judged.
  bool has_all_ids = false;
  Sides sides;
  SharedIdCheck shared_ids;
  Draft draft;
  StringList extra;
  /// Under the option half_life: the times of the draft's links. Their cells stay in `extra` only if asked
  /// for.
  std::optional<Recency> recency;
  bool keeps_times = false;
  /// Null where features are not read.
  FeatureReader* features = nullptr;
  /// Null unless ranks share the reading.
  Collective* ranks = nullptr;
};

/// Runs `work`, and puts the input's name before its error.
template <class Work>
auto naming(const std::string& name, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(compose("{}: {}", name, error.message()));
  }
}

/// One edge input of any format. Making it reads the first rows and plans; read() reads the rest.
class EdgeSource {
 public:
  /// The arguments must outlive this.
  EdgeSource(const Input& input, EdgeContext& context);

  const std::string& name() const { return input_.name(); }
  const EdgePlan& plan() const { return plan_; }
  /// Reads a stretch of a text table, and leaves the source as it is. Other formats give nothing, and so
  /// does bad input: only reading from the start finds the first error, and its line.
  std::optional<EdgeShare> read_share(ByteStretch stretch) const;
  /// Adds the nodes and links to the context's draft, and returns whether the input says that they are
  /// directed. Call it once, inside with_threads(). Ranks that all have a share join those instead.
  bool read(std::optional<EdgeShare> share);

 private:
  void plan_input();
  void plan_table();
  void plan_lines();
  void refuse_column_options(std::string_view format) const;
  void choose_sides();
  void settle_first_row();
  void read_table(std::optional<EdgeShare> share);

  EdgeContext& context_;
  const ReadOptions& options_;
  OpenedInput input_;
  EdgePlan plan_;
  /// Null for Matrix Market, and for a file without a row.
  std::unique_ptr<TableSource> table_;
  std::unique_ptr<TableSource> graphml_nodes_;
  std::optional<MatrixMarket> sparse_;
  std::optional<DenseMatrix> dense_;
};

}  // namespace amble
