#include "update/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "amble/error.h"
#include "base/compose.h"
#include "graph/id_lookup.h"
#include "graph/relations.h"
#include "graph/words.h"

namespace amble {
namespace {

/// Appends the strings that `list` lacks, and returns the index of each of `more`.
std::vector<NodeIndex> extend(StringList& list, const StringList& more) {
  std::vector<NodeIndex> indices = positions_in(list, more);
  for (std::size_t index = 0; index < more.size(); ++index) {
    if (indices[index] != kNoNode) continue;
    indices[index] = static_cast<NodeIndex>(list.size());
    list.push_back(more[index]);
  }
  return indices;
}

auto key_of(const Arc& arc) {
  return std::tuple(arc.source, arc.target, arc.relation);
}

class ArcMerger {
 public:
  ArcMerger(const Graph& old, bool gives_weights, Merged& merged)
      : old_(old),
        merged_(merged),
        graph_(merged.graph),
        gives_weights_(gives_weights),
        weighted_(gives_weights || !old.weights.empty()) {}

  void run(std::vector<Arc> arcs) {
    std::ranges::sort(arcs, {}, [](const Arc& arc) { return std::tuple(key_of(arc), -arc.weight); });
    const auto same = [](const Arc& one, const Arc& other) { return key_of(one) == key_of(other); };
    arcs.erase(std::unique(arcs.begin(), arcs.end(), same), arcs.end());
    const std::size_t most = old_.arc_count() + arcs.size();
    graph_.targets.reserve(most);
    graph_.weights.reserve(weighted_ ? most : 0);
    graph_.arc_relations.reserve(graph_.relations.empty() ? 0 : most);
    graph_.offsets.reserve(graph_.node_count() + std::size_t{1});
    for (auto next = arcs.begin(); next != arcs.end();) {
      const NodeIndex node = next->source;
      copy_rows_before(node);
      const auto end = std::find_if(next, arcs.end(), [node](const Arc& arc) { return arc.source != node; });
      merge_row(node, {std::exchange(next, end), end});
      graph_.offsets.push_back(graph_.targets.size());
    }
    copy_rows_before(graph_.node_count());
    drop_unit_weights(graph_);
  }

 private:
  /// Adds the rows that the change leaves as they are, all at once.
  void copy_rows_before(NodeIndex end) {
    const auto old_offset = [&](std::size_t node) {
      return old_.offsets[std::min<std::size_t>(node, old_.node_count())];
    };
    const ArcIndex first = old_offset(graph_.offsets.size() - 1);
    const ArcIndex shift = graph_.targets.size() - first;
    while (graph_.offsets.size() <= end) graph_.offsets.push_back(old_offset(graph_.offsets.size()) + shift);
    const auto append = [&](const auto& from, auto& to) {
      if (!from.empty()) to.insert(to.end(), from.data() + first, from.data() + old_offset(end));
    };
    append(old_.targets, graph_.targets);
    append(old_.weights, graph_.weights);
    append(old_.arc_relations, graph_.arc_relations);
    if (weighted_) graph_.weights.resize(graph_.targets.size(), 1);
  }

  void merge_row(NodeIndex node, std::span<const Arc> arcs) {
    const bool known = node < old_.node_count();
    ArcIndex next = known ? old_.offsets[node] : 0;
    const ArcIndex end = known ? old_.offsets[node + 1] : 0;
    const auto old_arc = [&] {
      return Arc{node, old_.targets[next], old_.relation(next), old_.weight(next)};
    };
    for (const Arc& arc : arcs) {
      for (; next < end && key_of(old_arc()) < key_of(arc); ++next) push(old_arc());
      const bool repeated = next < end && key_of(old_arc()) == key_of(arc);
      if (repeated && (!gives_weights_ || arc.weight == old_.weight(next))) continue;
      next += repeated ? 1 : 0;
      push(arc);
      merged_.fresh_arcs.push_back(arc);
      if (!stands_for_link(graph_, arc.source, arc.target, arc.relation)) continue;
      ++(repeated ? merged_.counts.reweighted_links : merged_.counts.new_links);
    }
    for (; next < end; ++next) push(old_arc());
  }

  void push(const Arc& arc) {
    graph_.targets.push_back(arc.target);
    if (weighted_) graph_.weights.push_back(arc.weight);
    if (!graph_.relations.empty()) graph_.arc_relations.push_back(arc.relation);
  }

  const Graph& old_;
  Merged& merged_;
  Graph& graph_;
  bool gives_weights_;
  bool weighted_;
};

void merge_texts(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Merged& merged) {
  if (old.texts.empty() && change.texts.empty()) return;
  Texts& texts = merged.graph.texts;
  texts.vocabulary = old.texts.vocabulary;
  const std::vector<WordIndex> words = extend(texts.vocabulary, change.texts.vocabulary);
  std::vector<NodeIndex> node_in_change(merged.graph.node_count(), kNoNode);
  for (NodeIndex node = 0; node < change.node_count(); ++node) {
    if (!change.texts.of(node).empty()) node_in_change[nodes[node]] = node;
  }
  texts.words.reserve(old.texts.words.size() + change.texts.words.size());
  texts.offsets = {0};
  for (NodeIndex node = 0; node < node_in_change.size(); ++node) {
    const auto before = node < old.node_count() ? old.texts.of(node) : std::span<const WordIndex>();
    if (node_in_change[node] == kNoNode) {
      texts.words.insert(texts.words.end(), before.begin(), before.end());
    } else {
      for (const WordIndex word : change.texts.of(node_in_change[node])) texts.words.push_back(words[word]);
      const auto after = std::span(texts.words).subspan(texts.offsets.back());
      if (node < old.node_count() && !std::ranges::equal(before, after)) merged.rewritten.push_back(node);
    }
    texts.offsets.push_back(texts.words.size());
  }
}

/// Whether the node's title is not just the start of its text.
bool has_own_title(const Graph& graph, NodeIndex node, WordSplitter& splitter) {
  if (graph.titles.empty()) return false;
  const std::span<const WordIndex> words = graph.texts.of(node);
  std::size_t next = 0;
  bool own = false;
  splitter.split(graph.titles[node], [&](std::string_view word) {
    own |= next >= words.size() || !graph.texts.vocabulary[words[next]].starts_with(word);
    ++next;
  });
  return own;
}

/// The change's title replaces the old one, but a new text does not replace a name.
void merge_titles(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Graph& merged) {
  if (old.titles.empty() && change.titles.empty()) return;
  std::vector<std::string_view> titles(merged.node_count());
  for (NodeIndex node = 0; node < old.titles.size(); ++node) titles[node] = old.titles[node];
  WordSplitter splitter;
  for (NodeIndex node = 0; node < change.titles.size(); ++node) {
    std::string_view& title = titles[nodes[node]];
    if (change.titles[node].empty()) continue;
    if (title.empty() || has_own_title(change, node, splitter) || !has_own_title(old, nodes[node], splitter))
      title = change.titles[node];
  }
  for (const std::string_view title : titles) merged.titles.push_back(title);
}

}  // namespace

void drop_unit_weights(Graph& graph) {
  if (std::ranges::all_of(graph.weights, [](float weight) { return weight == 1; }))
    graph.weights = Array<float>();
}

Merged merge(const Graph& old, const Graph& change) {
  if (change.directed != old.directed && change.arc_count() > 0) {
    throw InputError(compose("the model's links are {}directed and the new ones are not; give {}",
                             old.directed ? "" : "un", mention("directed", old.directed)));
  }
  Merged merged = {.graph = {.ids = old.ids,
                             .directed = old.directed,
                             .type_names = old.type_names,
                             .node_types = old.node_types,
                             .relations = old.relations}};
  const std::vector<NodeIndex>& nodes = merged.indices = extend(merged.graph.ids, change.ids);
  ArcMerger(old, !change.weights.empty(), merged).run(translate_arcs(old, change, nodes, merged.graph));
  merge_sides(old, change, nodes, merged);
  merge_texts(old, change, nodes, merged);
  merge_titles(old, change, nodes, merged.graph);
  merge_features(old, change, nodes, merged);
  merged.counts.changed_features = merged.with_new_features.size();
  merged.counts.new_nodes = merged.graph.node_count() - old.node_count();
  merged.counts.changed_texts = merged.rewritten.size();
  return merged;
}

}  // namespace amble
