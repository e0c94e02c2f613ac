#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <set>

#include "amble/error.h"
#include "base/shown.h"
#include "graph/features.h"
#include "graph/id_index.h"
#include "update/merge.h"

namespace amble {
namespace {

constexpr std::uint32_t kNoColumn = kNoNode;

/// A source's columns under the names by which they are matched, as the readers match those of tables.
struct ColumnKeys {
  explicit ColumnKeys(const Features& features) : numbered(has_numbered_columns(features)) {
    for (std::size_t column = 0; column < features.columns.size(); ++column) {
      const std::string_view name = features.columns[column];
      const std::string_view own = table_column(name);
      table_of.push_back(tables.add(column_key(own)));
      keys.push_back(column_key(own) + std::string(name.substr(own.size())));
    }
  }

  bool numbered;
  /// The columns of the user's table, and which of them each column came from.
  IdIndex tables;
  std::vector<NodeIndex> table_of;
  StringList keys;
};

std::string described(const Features& features) {
  if (has_numbered_columns(features)) return fmt::format("{} numbered columns", features.columns.size());
  IdIndex names;
  for (std::size_t column = 0; column < features.columns.size(); ++column)
    names.add(table_column(features.columns[column]));
  return listed(names.to_vector());
}

class FeatureMerger {
 public:
  FeatureMerger(const Graph& old, std::span<const NodeIndex> nodes, Merged& merged)
      : old_(old), nodes_(nodes), graph_(merged.graph), uses_(old.features.size()) {
    graph_.features = old.features;
    for (Features& features : graph_.features) {
      while (features.held.size() < graph_.node_count()) end_row(features, false);
    }
  }

  void add(const Features& given) {
    const ColumnKeys keys(given);
    const std::set<TypeIndex> types = types_of(given, [&](std::size_t row) { return nodes_[row]; });
    std::vector<bool> placed(keys.tables.size());
    const std::vector<std::size_t> candidates = candidates_for(given, keys, types);
    for (const std::size_t index : candidates) {
      const bool fresh = std::ranges::count(placed, true) == 0;
      if (overlay(given, keys, placed, graph_.features[index])) {
        ++uses_[index];
      } else if (!fresh && keys.numbered) {
        rivals_.push_back(index);
      }
    }
    const auto left = static_cast<std::size_t>(std::ranges::find(placed, false) - placed.begin());
    if (left == placed.size()) return;
    std::vector<std::string> known;
    for (std::size_t index = 0; index < old_.features.size(); ++index) {
      if (describes(index, given, types) || std::ranges::count(candidates, index) > 0)
        known.push_back(described(old_.features[index]));
    }
    if (!known.empty()) {
      throw InputError(fmt::format(
          "the new features have {}, and the model's for such nodes have {}; give the same, or train again",
          keys.numbered ? described(given) : "the column " + shown(keys.tables.ids()[left]),
          fmt::join(known, "; and ")));
    }
    graph_.features.push_back(by_node({"", given, {nodes_.begin(), nodes_.end()}}, graph_.ids));
  }

  /// Matrices of one width for the same nodes are told apart only by their order.
  void refuse_ambiguity() const {
    for (const std::size_t index : rivals_) {
      if (uses_[index] > 0) continue;
      throw InputError(fmt::format(
          "the model has several sources of features with {}; give all of them, in the order of training",
          described(old_.features[index])));
    }
  }

 private:
  std::set<TypeIndex> types_of(const Features& features, const auto& node_of) const {
    std::set<TypeIndex> types;
    for (std::size_t row = 0; row < features.held.size(); ++row) {
      if (features.held[row] != 0) types.insert(graph_.type(static_cast<NodeIndex>(node_of(row))));
    }
    return types;
  }

  /// Whether an old source has the same origin as `given`, and nodes of one of these types.
  bool describes(std::size_t index, const Features& given, const std::set<TypeIndex>& types) const {
    const Features& own = old_.features[index];
    return own.text_model == given.text_model &&
           std::ranges::any_of(types_of(own, std::identity()),
                               [&](TypeIndex type) { return types.contains(type); });
  }

  /// The old sources that may have some of the columns, the likeliest first.
  std::vector<std::size_t> candidates_for(const Features& given, const ColumnKeys& keys,
                                          const std::set<TypeIndex>& types) const {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < old_.features.size(); ++index) {
      const Features& own = old_.features[index];
      const bool fits = keys.numbered ? own.columns == given.columns : !has_numbered_columns(own);
      // What a sentence model makes means the same for every type.
      if (fits &&
          (describes(index, given, types) || (!own.text_model.empty() && own.text_model == given.text_model)))
        found.push_back(index);
    }
    std::ranges::stable_sort(found, {}, [&](std::size_t index) { return uses_[index]; });
    return found;
  }

  /// Writes into `features` those of the given columns that it has and that are not yet `placed`. Returns
  /// whether there were any.
  bool overlay(const Features& given, const ColumnKeys& keys, std::vector<bool>& placed,
               Features& features) const {
    const ColumnKeys own(features);
    IdIndex columns(own.keys);
    std::vector<std::uint32_t> column_of(given.columns.size(), kNoColumn);
    std::vector<bool> replaced(own.tables.size());
    const std::vector<bool> placed_before = placed;
    for (std::size_t column = 0; column < column_of.size(); ++column) {
      const NodeIndex table = own.tables.find(keys.tables.ids()[keys.table_of[column]]);
      if (table == kNoNode || placed_before[keys.table_of[column]]) continue;
      placed[keys.table_of[column]] = replaced[table] = true;
      column_of[column] = columns.add(keys.keys[column]);
      if (column_of[column] < features.columns.size()) continue;
      const std::string_view name = given.columns[column];
      const auto sibling =
          static_cast<std::size_t>(std::ranges::find(own.table_of, table) - own.table_of.begin());
      const std::string known(table_column(features.columns[sibling]));
      if (known == features.columns[sibling] || table_column(name) == name) {
        throw InputError(
            fmt::format("the column {} holds numbers in one of the model and the new features, and "
                        "categories in the other",
                        shown(known)));
      }
      features.columns.push_back(known + std::string(name.substr(table_column(name).size())));
    }
    if (placed == placed_before) return false;
    std::vector<bool> kept(features.columns.size());
    for (std::size_t column = 0; column < own.table_of.size(); ++column)
      kept[column] = !replaced[own.table_of[column]];
    features = with_rows(features, kept, given, column_of);
    return true;
  }

  /// In the columns that are `kept`, a node has what it had, or a gap if it had no row.
  Features with_rows(const Features& before, const std::vector<bool>& kept, const Features& given,
                     std::span<const std::uint32_t> column_of) const {
    std::vector<NodeIndex> row_of(graph_.node_count(), kNoNode);
    for (NodeIndex row = 0; row < nodes_.size(); ++row) {
      if (given.held[row] != 0) row_of[nodes_[row]] = row;
    }
    std::vector<std::pair<std::uint32_t, float>> gaps;
    for (std::uint32_t column = 0; column < kept.size(); ++column) {
      if (kept[column] && table_column(before.columns[column]) == before.columns[column])
        gaps.emplace_back(column, std::numeric_limits<float>::quiet_NaN());
    }
    Features after{.columns = before.columns, .text_model = before.text_model};
    std::vector<std::pair<std::uint32_t, float>> entries;
    for (NodeIndex node = 0; node < row_of.size(); ++node) {
      if (row_of[node] == kNoNode) {
        copy_row(before, node, after);
        continue;
      }
      entries.clear();
      if (before.held[node] == 0) entries = gaps;
      for (std::uint64_t at = before.offsets[node]; at < before.offsets[node + 1]; ++at) {
        if (kept[before.indices[at]]) entries.emplace_back(before.indices[at], before.values[at]);
      }
      for (std::uint64_t at = given.offsets[row_of[node]]; at < given.offsets[row_of[node] + 1]; ++at) {
        if (column_of[given.indices[at]] != kNoColumn)
          entries.emplace_back(column_of[given.indices[at]], given.values[at]);
      }
      std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first; });
      for (const auto& [column, value] : entries) add_entry(after, column, value);
      end_row(after, true);
    }
    return after;
  }

  const Graph& old_;
  std::span<const NodeIndex> nodes_;
  Graph& graph_;
  /// For each old source, how many of the change's went into it.
  std::vector<std::size_t> uses_;
  /// The old sources that fitted a matrix as well as the one that took it.
  std::vector<std::size_t> rivals_;
};

}  // namespace

void merge_features(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Merged& merged) {
  FeatureMerger merger(old, nodes, merged);
  for (const Features& given : change.features) merger.add(given);
  merger.refuse_ambiguity();
  const std::vector<Features>& after = merged.graph.features;
  for (NodeIndex node = 0; node < old.node_count() && !change.features.empty(); ++node) {
    bool changed = false;
    for (std::size_t index = 0; index < after.size(); ++index)
      changed |= index < old.features.size() ? !is_same_row(old.features[index], node, after[index], node)
                                             : after[index].held[node] != 0;
    if (changed) merged.with_new_features.push_back(node);
  }
}

}  // namespace amble
