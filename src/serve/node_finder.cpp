#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "amble/queries.h"
#include "graph/id_index.h"
#include "graph/id_lookup.h"
#include "graph/names.h"
#include "graph/title_index.h"
#include "io/graph/column_names.h"
#include "io/graph/sample.h"
#include "io/graph/sides.h"
#include "serve/unknown_names.h"

namespace amble {
namespace {

/// Indexing all ids takes about as long as so many scans of them.
constexpr std::size_t kScansBeforeIndexing = 8;

/// The name as it was before an export: pandas writes 7 as "7.0" in a column with gaps, and macOS writes
/// a letter and its accent as two characters.
std::string respelt(std::string_view name) {
  const bool whole = name.ends_with(".0") && is_numeric(name);
  return composed(whole ? name.substr(0, name.size() - 2) : name);
}

}  // namespace

struct NodeFinder::Index {
  Index(const Graph& of, std::vector<std::string> id_prefixes)
      : graph(of), prefixes(std::move(id_prefixes)), titles(of.titles) {}

  NodeIndex find_id(std::string_view id) {
    if (scans < kScansBeforeIndexing) {
      ++scans;
      return position_in(graph.ids, id);
    }
    std::call_once(ids_indexed, [&] { ids.add_all(graph.ids); });
    return ids.find(id);
  }

  NodeIndex find_bare(std::string_view type, std::string_view id) {
    return find_id(std::string(type).append(":").append(id));
  }

  NodeIndex find_in_only_type(std::string_view id) {
    NodeIndex only = kNoNode;
    for (const std::string& prefix : prefixes) {
      const NodeIndex node = find_bare(prefix, id);
      if (node != kNoNode && only != kNoNode) return kNoNode;
      only = std::min(only, node);
    }
    return only;
  }

  NodeIndex find_title(std::string_view title) const {
    const std::vector<NodeIndex> nodes = titles.find(title);
    return nodes.size() == 1 ? nodes[0] : kNoNode;
  }

  const Graph& graph;
  /// The types, the sources' first, if every id starts with one; else none.
  std::vector<std::string> prefixes;
  std::atomic<std::size_t> scans = 0;
  std::once_flag ids_indexed;
  IdIndex ids;
  TitleIndex titles;
};

NodeFinder::NodeFinder(const Graph& graph) : NodeFinder(graph, Sides(graph).names()) {}
NodeFinder::NodeFinder(const Graph& graph, std::vector<std::string> id_prefixes)
    : index_(std::make_unique<Index>(graph, std::move(id_prefixes))) {}
NodeFinder::NodeFinder(NodeFinder&& other) noexcept = default;
NodeFinder& NodeFinder::operator=(NodeFinder&& other) noexcept = default;
NodeFinder::~NodeFinder() = default;

const Graph& NodeFinder::graph() const {
  return index_->graph;
}

NodeIndex NodeFinder::find(std::string_view name, std::string_view type) const {
  if (name.empty()) return kNoNode;
  NodeIndex node = index_->find_id(name);
  if (node == kNoNode && !index_->prefixes.empty()) {
    if (!type.empty()) node = index_->find_bare(type, name);
    // That there is a user 7 says nothing of a missing item 7.
    if (node == kNoNode && (type.empty() || !is_numeric(name))) node = index_->find_in_only_type(name);
  }
  if (node == kNoNode && !graph().titles.empty()) node = index_->find_title(name);
  if (node != kNoNode) return node;
  const std::string other = respelt(name);
  return other == name ? kNoNode : find(other, type);
}

std::vector<NodeIndex> NodeFinder::find_all(std::span<const std::string> names, std::string_view type,
                                            std::string_view what, const Control& control) const {
  std::vector<NodeIndex> nodes;
  UnknownNames unknown(graph(), what);
  for (const std::string& name : names) {
    if (const NodeIndex node = find(name, type); unknown.check(node, name)) nodes.push_back(node);
  }
  unknown.report(!nodes.empty(), "left out", control);
  return nodes;
}

std::string_view NodeFinder::type_at(End end) const {
  if (index_->prefixes.size() != 2) return {};
  return index_->prefixes[end == End::kSource ? 0 : 1];
}

std::string_view NodeFinder::type_of_column(std::string_view name) const {
  const std::string stem = stem_of(name);
  for (const std::string& prefix : index_->prefixes) {
    const std::string own = stem_of(prefix);
    if (plain_name(name) == plain_name(prefix) || (!own.empty() && (stem == own || stem == own + 's')))
      return prefix;
  }
  return {};
}

}  // namespace amble
