#include "io/graph/feature_reader.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <numeric>

#include "base/compose.h"
#include "base/threads.h"
#include "graph/names.h"
#include "io/graph/feature_arrays.h"
#include "io/graph/node_table.h"
#include "io/graph/opened_input.h"
#include "io/graph/sides.h"

namespace amble {

FeatureReader::FeatureReader(FeatureInputs inputs, const ReadOptions& options, const Graph* known,
                             Draft& draft, const Control& control)
    : sources_(std::move(inputs.sources)),
      choice_(inputs.columns, known),
      options_(options),
      known_(known),
      draft_(draft),
      control_(control) {}

FeatureColumns* FeatureReader::columns_for(const TableSource& table, const NodePlan& plan) {
  if (plan.features.empty()) return nullptr;
  auto same = std::ranges::find(node_columns_, plan.feature_names, &FeatureColumns::names);
  FeatureColumns& columns =
      same != node_columns_.end() ? *same : node_columns_.emplace_back(plan.feature_names, known_);
  columns.start(table, plan.features, options_);
  return &columns;
}

void FeatureReader::read_sources(std::span<const std::string> sides) {
  network_nodes_ = draft_.ids.size();
  for (FeatureColumns& columns : node_columns_) add(std::move(columns).finish());
  for (source_ = 0; source_ < sources_.size(); ++source_) {
    auto& source = sources_[source_].data;
    if (const auto* path = std::get_if<std::filesystem::path>(&source)) read_file(*path, sides);
    if (const auto* table = std::get_if<Table>(&source)) read_table(*table, std::nullopt, sides);
    if (auto* matrix = std::get_if<FeatureMatrix>(&source)) add(std::move(*matrix));
  }
  choice_.require_all_found();
}

void FeatureReader::read_file(const std::filesystem::path& path, std::span<const std::string> sides) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    return read_table(path, std::nullopt, sides);
  ByteSource bytes(path, control_.cancelled);
  if (holds_array(bytes) && content_extension(path) != ".xlsx")
    return add(read_feature_array(std::move(bytes), path, control_));
  read_table(path, std::move(bytes), sides);
}

void FeatureReader::read_table(const Input& input, std::optional<ByteSource> opened,
                               std::span<const std::string> sides) {
  ReadOptions own = options_;
  own.node_header.reset();
  OpenedInput source(input, own, TableKind::kNodes, control_, std::move(opened));
  source.blaming_damage([&] {
    const auto table = source.table(TableKind::kNodes, false);
    FeaturePlan plan = choice_.plan_feature_table(*table, draft_.ids, draft_.report);
    if (!wanted_type().empty()) plan.columns.id_name = wanted_type();
    FeatureColumns columns(plan.columns.feature_names, known_);
    columns.start(*table, plan.columns.features, options_);
    if (plan.has_ids) {
      read_node_rows(*table, plan.columns, sides, &columns, draft_, control_);
      return add(std::move(columns).finish());
    }
    using Rows = std::pair<FeatureColumns::Parsed, std::vector<std::uint64_t>>;
    table->read<Rows>(
        plan.columns.features, control_,
        [&](const Batch& batch) { return Rows(columns.parse(batch), batch.places); },
        [&](const Rows& rows) { columns.commit(rows.first, rows.second, {}); });
    add(FeatureMatrix{table->name(), std::move(columns).finish().rows});
  });
}

void FeatureReader::add(FeatureMatrix matrix) {
  const std::size_t rows = matrix.rows.held.size();
  if (!matrix.ids.empty() && matrix.ids.size() != rows)
    throw InputError(fmt::format("{}: has {} rows for {} ids", matrix.name, rows, matrix.ids.size()));
  std::vector<NodeIndex> nodes = matrix.ids.empty() ? nodes_in_order(matrix) : std::vector<NodeIndex>();
  for (std::size_t row = 0; row < matrix.ids.size(); ++row) nodes.push_back(draft_.add_node(matrix.ids[row]));
  add(PlacedFeatures{std::move(matrix.name), std::move(matrix.rows), std::move(nodes)});
}

void FeatureReader::add(PlacedFeatures placed) {
  if (std::ranges::count(placed.rows.held, 1) == 0) {
    // The new nodes of one day may well have none.
    if (known_ != nullptr) return;
    throw InputError(
        fmt::format("{}: no node has a value in the columns of features; check the file", placed.name));
  }
  if (known_ == nullptr && std::ranges::min(placed.nodes) >= network_nodes_) {
    throw InputError(
        fmt::format("{}: none of its ids, such as {}, is a node of the network, such as {}; ids are text, so "
                    "spell them alike",
                    placed.name, shown(draft_.ids.ids()[placed.nodes[0]]), shown(draft_.ids.ids()[0])));
  }
  const auto is_stranger = [&](NodeIndex node) { return node >= network_nodes_; };
  if (const auto first = std::ranges::find_if(placed.nodes, is_stranger);
      known_ == nullptr && first != placed.nodes.end()) {
    draft_.report.guesses.emplace_back(
        fmt::format("the ids that only {} has ({}), such as {}, are nodes without links", placed.name,
                    std::ranges::count_if(placed.nodes, is_stranger), shown(draft_.ids.ids()[*first])));
  }
  draft_.features.push_back(std::move(placed));
}

/// The nodes of each type that the node tables list, in their order.
std::vector<FeatureReader::Order> FeatureReader::orders_of_types() const {
  std::vector<Order> orders;
  IdIndex keys;
  std::vector<NodeIndex> order_of_type;
  for (const std::string& name : draft_.type_names.to_vector()) {
    order_of_type.push_back(keys.add(name_key(name)));
    if (keys.size() > orders.size()) orders.push_back({name});
  }
  std::vector<bool> met(draft_.node_types.size());
  for (const Order& table : tables_) {
    for (const NodeIndex node : table.nodes) {
      if (node >= met.size() || met[node] || draft_.node_types[node] == kNoType) continue;
      met[node] = true;
      orders[order_of_type[draft_.node_types[node]]].nodes.push_back(node);
    }
  }
  return orders;
}

std::vector<NodeIndex> FeatureReader::nodes_in_order(const FeatureMatrix& matrix) {
  if (tables_.empty()) return numbered_nodes(matrix);
  const std::size_t rows = matrix.rows.held.size();
  std::vector<Order> types = orders_of_types();
  std::vector<Order> tables = tables_;
  if (!wanted_type().empty()) {
    std::erase_if(types, [&](const Order& order) { return name_key(order.name) != name_key(wanted_type()); });
    if (types.empty())
      throw InputError(fmt::format("{}: no node has the type {}", matrix.name, shown(wanted_type())));
    tables.clear();
  } else if (tables_.size() == sources_.size() && tables_[source_].nodes.size() == rows) {
    return tables_[source_].nodes;
  } else if (tables_.size() > 1) {
    Order& all = tables.emplace_back(Order{"all the node tables"});
    for (const Order& table : tables_)
      all.nodes.insert(all.nodes.end(), table.nodes.begin(), table.nodes.end());
  }
  for (Order& type : types) tables.push_back({"the type " + shown(type.name), std::move(type.nodes)});
  const Order* match = nullptr;
  std::vector<std::string> counts;
  for (const Order& order : tables) {
    counts.push_back(fmt::format("{} in {}", order.nodes.size(), order.name));
    if (order.nodes.size() != rows || (match != nullptr && match->nodes == order.nodes)) continue;
    if (match != nullptr) {
      throw InputError(
          fmt::format("{}: its {} rows may be those of {} or of {}; list their ids in NAME.ids.txt, or give "
                      "a table with a node column",
                      matrix.name, rows, match->name, order.name));
    }
    match = &order;
  }
  if (match == nullptr) {
    throw InputError(fmt::format(
        "{}: has {} rows, but the nodes are {}; give a row for each, with NaN where a node has no features",
        matrix.name, rows, listed(counts)));
  }
  if (wanted_type().empty())
    draft_.report.guesses.emplace_back(
        fmt::format("the rows of {} are the nodes of {}", matrix.name, match->name));
  return match->nodes;
}

/// Without a node table, only ids that count from 0 to the last row say which row is whose.
std::vector<NodeIndex> FeatureReader::numbered_nodes(const FeatureMatrix& matrix) {
  const std::size_t rows = matrix.rows.held.size();
  const StringList& ids = draft_.ids.ids();
  bool numbered = known_ == nullptr && wanted_type().empty() && draft_.ids.find("0") != kNoNode &&
                  draft_.ids.find(fmt::to_string(rows - 1)) != kNoNode;
  for (std::size_t node = 0; node < network_nodes_ && numbered; ++node) {
    std::size_t number = 0;
    numbered = absl::SimpleAtoi(std::string(ids[node]), &number) && number < rows &&
               fmt::to_string(number) == ids[node];
  }
  if (!numbered) {
    throw InputError(
        compose("{}: nothing says whose its {} rows are; give a table of the nodes in the same order as {}, "
                "or list their ids in NAME.ids.txt",
                matrix.name, rows, mention("nodes")));
  }
  draft_.report.guesses.emplace_back(
      fmt::format("the rows of {} are the nodes 0 to {}", matrix.name, rows - 1));
  std::vector<NodeIndex> nodes(rows);
  for (std::size_t row = 0; row < rows; ++row) nodes[row] = draft_.ids.add(fmt::to_string(row));
  return nodes;
}

ReadReport add_features(Graph& graph, FeatureInputs features, const Control& control) {
  if (graph.ids.empty()) throw InputError("the graph has no nodes to give features to");
  Draft draft{.ids = IdIndex(graph.ids), .node_types = {graph.node_types.begin(), graph.node_types.end()}};
  for (const std::string& name : graph.type_names) draft.type_names.add(name);
  const ReadOptions options;
  FeatureReader reader(std::move(features), options, nullptr, draft, control);
  std::vector<NodeIndex> nodes(graph.node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  reader.add_node_table("the graph", std::move(nodes));
  with_threads(control, [&] { reader.read_sources(Sides(graph).names()); });
  if (draft.ids.size() > graph.node_count()) {
    throw InputError(
        fmt::format("the features name {}, which is no node of the graph; add the node, or remove its row",
                    shown(draft.ids.ids()[graph.node_count()])));
  }
  std::vector<Features> added;
  for (PlacedFeatures& placed : draft.features) added.push_back(by_node(std::move(placed), graph.ids));
  std::ranges::move(added, std::back_inserter(graph.features));
  return std::move(draft.report);
}

}  // namespace amble
