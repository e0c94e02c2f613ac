#include "amble/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/memory.h"
#include "base/threads.h"
#include "model/requirements.h"
#include "update/merge.h"
#include "update/placer.h"

namespace amble {
namespace {

/// How often new nodes are placed again once their new neighbours have places too.
constexpr int kSweeps = 2;

/// What the change tells of one old node.
struct News {
  std::vector<Tie> ties;
  bool text = false;
};

std::map<NodeIndex, News> news_of_old_nodes(const Merged& merged, NodeIndex old_nodes) {
  std::map<NodeIndex, News> news;
  for (const Arc& arc : merged.fresh_arcs) {
    if (arc.source < old_nodes) news[arc.source].ties.push_back({arc.target, arc.weight});
    if (arc.target < old_nodes && merged.graph.directed)
      news[arc.target].ties.push_back({arc.source, arc.weight});
  }
  for (const NodeIndex node : merged.rewritten) news[node].text = true;
  return news;
}

Matrix with_rows(const Matrix& table, std::size_t rows) {
  require_memory(rows * table.columns() * sizeof(float), "the updated model");
  Matrix longer(rows, table.columns());
  parallel_blocks(table.size(), std::size_t{1} << 20U, [&](std::size_t begin, std::size_t end) {
    std::copy(table.data() + begin, table.data() + end, longer.data() + begin);
  });
  return longer;
}

/// Gives a table with a row for each old node one for each new node, and refines those that have `news`.
class Extension {
 public:
  Extension(const Graph& old, const Matrix& old_table, const Surroundings& around,
            const std::map<NodeIndex, News>& news, const Control& control)
      : around_(around),
        news_(news),
        control_(control),
        table_(with_rows(old_table, around.graph().node_count())),
        old_nodes_(old.node_count()),
        nodes_(asked_about()),
        placer_(old.texts, old_table, around, table_, nodes_) {}

  Matrix run() && {
    const auto fresh = std::span(nodes_).subspan(news_.size());
    reach(fresh);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      std::vector<NodeIndex> dependent;
      std::ranges::copy_if(fresh, std::back_inserter(dependent),
                           [&](NodeIndex node) { return !new_neighbours(node).empty(); });
      place(dependent);
    }
    together(std::span(nodes_).first(news_.size()), std::bind_front(&Extension::refined, this));
    return std::move(table_);
  }

 private:
  std::vector<NodeIndex> asked_about() const {
    std::vector<NodeIndex> nodes;
    for (const auto& [node, news] : news_) nodes.push_back(node);
    for (NodeIndex node = old_nodes_; node < table_.rows(); ++node) nodes.push_back(node);
    return nodes;
  }

  std::vector<NodeIndex> new_neighbours(NodeIndex node) const {
    std::vector<NodeIndex> nodes;
    around_.for_some(node, around_.count(node), [&](Tie tie) {
      if (tie.node >= old_nodes_) nodes.push_back(tie.node);
    });
    return nodes;
  }

  /// Works out all the rows before it changes any, so that the order does not matter. Returns those changed.
  std::vector<NodeIndex> together(std::span<const NodeIndex> nodes,
                                  const std::function<bool(NodeIndex, std::span<float>)>& row_of) {
    Matrix rows(nodes.size(), table_.columns());
    std::vector<NodeIndex> changed(nodes.begin(), nodes.end());
    parallel_for(nodes.size(), [&](std::size_t index) {
      control_.throw_if_cancelled();
      if (!row_of(nodes[index], rows.row(index)) || is_zero(rows.row(index))) changed[index] = kNoNode;
    });
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (changed[index] != kNoNode) std::ranges::copy(rows.row(index), table_.row(nodes[index]).begin());
    }
    std::erase(changed, kNoNode);
    return changed;
  }

  bool placed(NodeIndex node, std::span<float> row) const {
    return placer_.place(node, placer_.ties_of(node), around_.graph().texts.of(node), row);
  }

  std::vector<NodeIndex> place(std::span<const NodeIndex> nodes) {
    return together(nodes, std::bind_front(&Extension::placed, this));
  }

  /// Places the nodes that touch the old network, then those that touch them, and so on.
  void reach(std::span<const NodeIndex> fresh) {
    for (std::vector<NodeIndex> wave(fresh.begin(), fresh.end()); !wave.empty();) {
      const std::vector<NodeIndex> done = place(wave);
      wave.clear();
      for (const NodeIndex node : done) {
        std::ranges::copy_if(new_neighbours(node), std::back_inserter(wave),
                             [&](NodeIndex next) { return is_zero(table_.row(next)); });
      }
      std::ranges::sort(wave);
      wave.erase(std::unique(wave.begin(), wave.end()), wave.end());
    }
  }

  /// Moves an old node towards what its news suggests, by the news' share of all that is known of it.
  bool refined(NodeIndex node, std::span<float> row) const {
    const std::span<const float> before = table_.row(node);
    if (is_zero(before)) return placed(node, row);
    const News& news = news_.at(node);
    const std::span<const WordIndex> words = around_.graph().texts.of(node);
    if (!placer_.place(node, news.ties, words.first(news.text ? words.size() : 0), row)) return false;
    const float share = static_cast<float>(news.ties.size() + (news.text ? 1 : 0)) /
                        static_cast<float>(around_.count(node) + (words.empty() ? 1 : 2));
    for (std::size_t at = 0; at < row.size(); ++at) row[at] = before[at] + share * (row[at] - before[at]);
    return true;
  }

  const Surroundings& around_;
  const std::map<NodeIndex, News>& news_;
  const Control& control_;
  Matrix table_;
  NodeIndex old_nodes_;
  /// Those with news, and then the new ones.
  std::vector<NodeIndex> nodes_;
  Placer placer_;
};

/// A new relation starts as the identity, under which a link scores the product of its ends.
Matrix with_relations(const Matrix& matrices, const Graph& graph) {
  const std::size_t size = matrices.columns();
  Matrix longer = with_rows(matrices, size * std::max<std::size_t>(graph.relations.size(), 1));
  for (std::size_t row = matrices.rows(); row < longer.rows(); ++row) longer.row(row)[row % size] = 1;
  return longer;
}

void count_and_tell(const Matrix& old_vectors, const Merged& merged, const std::map<NodeIndex, News>& news,
                    Updated& updated, const Control& control) {
  const Matrix& vectors = updated.model.vectors;
  UpdateCounts& counts = updated.counts;
  for (std::size_t node = old_vectors.rows(); node < vectors.rows(); ++node)
    counts.unplaced_nodes += is_zero(vectors.row(node)) ? 1 : 0;
  for (const auto& entry : news)
    counts.moved_nodes += std::ranges::equal(old_vectors.row(entry.first), vectors.row(entry.first)) ? 0 : 1;
  if (counts.unplaced_nodes > 0) {
    control.note(
        fmt::format("{} of the new nodes have no path to an old node and no known word, so their vectors are "
                    "zero. Training again places those that have links.",
                    counts.unplaced_nodes));
  }
  const auto was_unknown = [&](NodeIndex node) {
    return node < old_vectors.rows() && is_zero(vectors.row(node));
  };
  if (news.empty() && (std::ranges::any_of(merged.fresh_arcs, was_unknown, &Arc::target) ||
                       std::ranges::any_of(merged.fresh_arcs, was_unknown, &Arc::source) ||
                       std::ranges::any_of(merged.rewritten, was_unknown))) {
    control.note("Some old nodes whose vectors are zero now have links or text; " + mention("refine", true) +
                 " would place them.");
  }
}

}  // namespace

std::vector<Option> options_of(UpdateOptions& options) {
  return {
      {options.refine, "refine", "Let the old nodes that gain links or text move, within the same space"}};
}

std::string to_text(const UpdateCounts& counts) {
  std::string text = fmt::format("New nodes: {}. New links: {}.", counts.new_nodes, counts.new_links);
  if (counts.reweighted_links > 0)
    text += fmt::format(" Links with a new weight: {}.", counts.reweighted_links);
  if (counts.changed_texts > 0) text += fmt::format(" Old nodes with a new text: {}.", counts.changed_texts);
  if (counts.moved_nodes > 0) text += fmt::format(" Old nodes moved: {}.", counts.moved_nodes);
  return text;
}

Updated update(const Model& model, const Graph& change, const UpdateOptions& options,
               const Control& control) {
  require_links(model, "update");
  const Graph& old = *model.graph;
  const std::optional<RelationMatrices> matrices = relation_matrices(model);
  Merged merged = merge(old, change);
  Updated updated = {{.options = model.options, .history = model.history, .metadata = model.metadata},
                     merged.counts};
  const auto news =
      options.refine ? news_of_old_nodes(merged, old.node_count()) : std::map<NodeIndex, News>();
  with_threads(control, [&] {
    const Surroundings around(merged.graph);
    updated.model.vectors = Extension(old, model.vectors, around, news, control).run();
    if (!matrices) return;
    auto& tables = updated.model.parameters.tables;
    tables[kDiscriminatorTable] = Extension(old, matrices->nodes, around, news, control).run();
    tables[kRelationTable] = with_relations(matrices->matrices, merged.graph);
  });
  count_and_tell(model.vectors, merged, news, updated, control);
  updated.model.graph = std::make_shared<const Graph>(std::move(merged.graph));
  return updated;
}

}  // namespace amble
