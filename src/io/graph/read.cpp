#include "amble/read.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "amble/update.h"
#include "base/shown.h"
#include "base/threads.h"
#include "io/graph/adjacency_list.h"
#include "io/graph/change_plan.h"
#include "io/graph/edge_table.h"
#include "io/graph/matrix_market.h"
#include "io/graph/node_table.h"
#include "io/graph/opened_input.h"

namespace amble {
namespace {

/// A network as its inputs give it, before anything is merged.
struct Reading {
  Draft draft;
  std::vector<std::string> sides;
  StringList extra;
};

/// Returns the error to throw if the first row may be a header after all, or null.
std::exception_ptr read_node_input(const Input& nodes, std::span<const std::string> sides,
                                   const ReadOptions& options, Draft& draft, const Control& control) {
  OpenedInput input(nodes, options, TableKind::kNodes, control);
  return input.blaming_damage([&] {
    const auto table = input.table(TableKind::kNodes);
    read_node_table(*table, sides, draft, control);
    return table->layout().header_in_doubt ? std::make_exception_ptr(header_in_doubt(*table)) : nullptr;
  });
}

/// The same for "7", "007" and "7.0", and for "Ann" and "ann".
std::string loosely(std::string_view id) {
  const std::optional<double> number = parse_number(id);
  return number ? fmt::to_string(*number) : absl::AsciiStrToLower(std::string(id));
}

class NetworkReader {
 public:
  /// With `known`, the input is a change to that graph.
  NetworkReader(const Input& edges, const Input* nodes, const ReadOptions& options, const Control& control,
                const Graph* known = nullptr)
      : options_(options),
        control_(control),
        edges_(edges, options, TableKind::kEdges, control),
        nodes_(nodes),
        known_(known) {
    draft_.rules = {false, options.symmetric.value_or(std::vector<std::string>()), options.min_weight};
  }

  Reading read(std::string_view extra_column) && {
    edges_.blaming_damage([&] {
      if (edges_.format() == Format::kMatrixMarket) return read_matrix(extra_column);
      if (edges_.format() == Format::kAdjacencyList) return read_adjacency(extra_column);
      read_table(extra_column);
    });
    if (draft_.links.empty() && known_ == nullptr) throw no_edges();
    if (nodes_ != nullptr) draft_.report.missing_nodes = draft_.ids.size() - listed_nodes_;
    if (node_header_error_ && !is_linked(0)) std::rethrow_exception(node_header_error_);
    if (listed_nodes_ > 0 && known_ == nullptr) refuse_other_spelling();
    return {std::move(draft_), std::move(sides_), std::move(extra_)};
  }

 private:
  InputError no_edges() const {
    return InputError{
        fmt::format("{}: there are no edges in it; give a file with one link a row", edges_.name())};
  }

  bool is_linked(NodeIndex node) const {
    return std::ranges::any_of(draft_.links, [&](const LinkBlock& block) {
      return std::ranges::find(block.ends, node) != block.ends.end();
    });
  }

  /// A node table that shares no id with the links may list other nodes, or spell the same ones otherwise.
  void refuse_other_spelling() const {
    for (const LinkBlock& block : draft_.links) {
      if (std::ranges::any_of(block.ends, [&](NodeIndex node) { return node < listed_nodes_; })) return;
    }
    const auto& ids = draft_.ids.ids();
    IdIndex linked;
    for (std::size_t node = listed_nodes_; node < ids.size(); ++node) linked.add(loosely(ids[node]));
    std::vector<std::size_t> alike;
    for (std::size_t node = 0; node < listed_nodes_; ++node) {
      if (linked.find(loosely(ids[node])) != kNoNode) alike.push_back(node);
    }
    if (alike.size() < 2) return;
    std::size_t other = listed_nodes_;
    while (loosely(ids[other]) != loosely(ids[alike[0]])) ++other;
    throw InputError(
        fmt::format("{}: no link names a node of the node table, which has {} where the links have {}; "
                    "ids are text, so spell them alike",
                    edges_.name(), shown(ids[alike[0]]), shown(ids[other])));
  }

  void set_direction(bool file_says_directed) {
    draft_.rules.directed = options_.directed.value_or(file_says_directed);
    if (file_says_directed && !options_.directed) {
      draft_.report.guesses.emplace_back("the file says that links are directed; --no-directed overrides it");
    }
  }

  void read_nodes() {
    if (nodes_ == nullptr) return;
    node_header_error_ = read_node_input(*nodes_, sides_, options_, draft_, control_);
    listed_nodes_ = draft_.ids.size();
  }

  void refuse_table_options(std::string_view extra_column, std::string_view format) const {
    if (extra_column.empty() && !options_.columns && options_.header != true) return;
    throw InputError(
        fmt::format("{}: {} has no columns to name; leave out the options that name them, or give "
                    "--format table",
                    edges_.name(), format));
  }

  void read_matrix(std::string_view extra_column) {
    refuse_table_options(extra_column, "a matrix");
    MatrixMarket matrix(edges_.rows(), options_);
    sides_ = matrix.sides();
    // A symmetric matrix stores half of its entries, so there is no direction to follow.
    if (!matrix.symmetric()) set_direction(sides_.empty());
    read_nodes();
    matrix.read(draft_, control_);
  }

  void read_adjacency(std::string_view extra_column) {
    refuse_table_options(extra_column, "an adjacency list");
    if (options_.bipartite == true) {
      throw InputError(
          fmt::format("{}: --bipartite needs an edge table; give one link a row", edges_.name()));
    }
    set_direction(false);
    read_nodes();
    read_adjacency_list(edges_.rows(), edges_.delimiter(), options_, draft_, control_);
  }

  void read_table(std::string_view extra_column) {
    const auto table = edges_.table(TableKind::kEdges);
    if (table->layout().sample.empty() && table->layout().names.size() < 2) {
      // Reports the row that could not be sampled, if there is one.
      if (Row row; edges_.is_text_table()) edges_.rows().next(row);
      throw no_edges();
    }
    draft_.report.guesses = table->layout().guesses;
    EdgePlan plan = known_ != nullptr ? plan_change(*table, *known_, options_, draft_.report)
                                      : plan_edges(*table, options_, extra_column, draft_.report);
    if (known_ != nullptr && edges_.is_text_table()) judge_first_row(*table, *known_, plan);
    if (edges_.format() == Format::kCites && !options_.columns) {
      std::swap(plan.source, plan.target);
      draft_.report.guesses.emplace_back("as in every .cites file, the second paper cites the first");
    }
    const bool graphml = edges_.format() == Format::kGraphml;
    if (graphml && !edges_.graphml().directed() && !options_.directed) {
      throw InputError(
          fmt::format("{}: some links are directed and some not; choose with --directed or "
                      "--no-directed",
                      edges_.name()));
    }
    set_direction(plan.directed || (graphml && edges_.graphml().directed() == true));
    sides_ = plan.sides;
    draft_.report.id_columns = {plan.source, plan.target, 0};
    read_nodes();
    if (graphml && sides_.empty()) {
      if (const auto nodes = edges_.table(TableKind::kNodes, nodes_ == nullptr);
          !nodes->layout().sample.empty()) {
        read_node_table(*nodes, sides_, draft_, control_);
      }
    }
    read_edge_table(*table, plan, options_, draft_, extra_, control_);
  }

  const ReadOptions& options_;
  const Control& control_;
  OpenedInput edges_;
  const Input* nodes_;
  const Graph* known_;
  Draft draft_;
  std::vector<std::string> sides_;
  StringList extra_;
  std::size_t listed_nodes_ = 0;
  /// Set when the node table's first row may be a header, which it is not if a link names it.
  std::exception_ptr node_header_error_;
};

Reading read_inputs(const Input& edges, const Input* nodes, const ReadOptions& given,
                    std::string_view extra_column, const Control& control) {
  const ReadOptions options = checked(given);
  Reading reading;
  with_threads(control, [&] { reading = NetworkReader(edges, nodes, options, control).read(extra_column); });
  return reading;
}

Network read_network(const Input& edges, const Input* nodes, const ReadOptions& options,
                     const Control& control) {
  Network network = finish(read_inputs(edges, nodes, options, {}, control).draft, control);
  if (network.graph->arc_count() == 0) {
    throw InputError("no edges are left, as each weighs 0 or less than --min-weight; check the weights");
  }
  return network;
}

}  // namespace

Network read_graph(const Input& edges, const ReadOptions& options, const Control& control) {
  if (!options.nodes) return read_network(edges, nullptr, options, control);
  return read_graph(edges, std::filesystem::path(*options.nodes), options, control);
}

Network read_graph(const Input& edges, const Input& nodes, const ReadOptions& options,
                   const Control& control) {
  return read_network(edges, &nodes, options, control);
}

Network read_change(const Graph& known, const std::optional<Input>& edges, const std::optional<Input>& nodes,
                    const ReadOptions& options, const Control& control) {
  ReadOptions settled = checked(options);
  settled.directed = settled.directed.value_or(known.directed);
  const std::optional<Input> listed =
      nodes || !options.nodes ? nodes : Input(std::filesystem::path(*options.nodes));
  if (!edges && !listed) throw InputError("there is nothing to add; give new links, --nodes, or both");
  Draft draft;
  with_threads(control, [&] {
    if (edges) {
      draft = NetworkReader(*edges, listed ? &*listed : nullptr, settled, control, &known).read({}).draft;
    } else if (const auto doubt = read_node_input(*listed, sides_of(known), settled, draft, control)) {
      std::rethrow_exception(doubt);
    }
  });
  return finish(std::move(draft), control);
}

Labels read_labels(const Input& nodes, const ReadOptions& options, const Control& control) {
  const ReadOptions settled = checked(options);
  Labels labels;
  with_threads(control, [&] {
    OpenedInput input(nodes, settled, TableKind::kNodes, control);
    input.blaming_damage([&] {
      labels = read_label_table(*input.table(TableKind::kNodes), settled.bipartite == true, control);
    });
  });
  return labels;
}

EdgeRows read_edge_rows(const Input& edges, const ReadOptions& options, std::string_view extra_column,
                        const Control& control) {
  auto [draft, sides, extra] = read_inputs(edges, nullptr, options, extra_column, control);
  EdgeRows rows{.ids = draft.ids.release(),
                .relation_names = draft.relation_names.to_vector(),
                .extra = std::move(extra),
                .directed = draft.rules.directed,
                .sides = std::move(sides),
                .guesses = std::move(draft.report.guesses)};
  if (rows.sides.empty() && draft.type_names.size() > 0) {
    draft.node_types.resize(rows.ids.size(), kNoType);
    for (const TypeIndex type : draft.node_types)
      rows.types.push_back(type == kNoType ? "" : draft.type_names.ids()[type]);
  }
  const bool weighted =
      std::ranges::any_of(draft.links, [](const LinkBlock& block) { return !block.weights.empty(); });
  for (LinkBlock& block : draft.links) {
    for (std::size_t link = 0; link < block.size(); ++link) {
      rows.sources.push_back(block.source(link));
      rows.targets.push_back(block.target(link));
      if (weighted) rows.weights.push_back(block.weight(link));
      if (rows.relation_names.empty()) continue;
      const RelationIndex relation = block.relation(link);
      if (relation == kNoRelation && !rows.relation_names.back().empty()) rows.relation_names.emplace_back();
      rows.relations.push_back(
          std::min(relation, static_cast<RelationIndex>(rows.relation_names.size() - 1)));
    }
    block = {};
  }
  return rows;
}

}  // namespace amble
