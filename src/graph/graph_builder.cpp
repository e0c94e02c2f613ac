#include "amble/graph_builder.h"

#include <fmt/format.h>

#include <utility>

#include "amble/error.h"
#include "base/compose.h"
#include "base/shown.h"
#include "graph/draft.h"

namespace amble {
namespace {

constexpr std::size_t kLinksInBlock = std::size_t{1} << 15U;

NodeIndex checked_index(std::int64_t index, NodeIndex node_count) {
  if (index >= 0 && index < node_count) return static_cast<NodeIndex>(index);
  throw InputError(fmt::format("there is no node at index {}, as there are {} nodes", index, node_count));
}

}  // namespace

GraphBuilder::GraphBuilder(LinkRules rules) : draft_(std::make_unique<Draft>()) {
  draft_->rules = std::move(rules);
}
GraphBuilder::GraphBuilder(GraphBuilder&& other) noexcept = default;
GraphBuilder& GraphBuilder::operator=(GraphBuilder&& other) noexcept = default;
GraphBuilder::~GraphBuilder() = default;

NodeIndex GraphBuilder::add_node(std::string_view id, std::string_view type, std::string_view text) {
  const NodeIndex node = draft_->add_node(id);
  draft_->set_type(node, type);
  draft_->add_text(node, text);
  return node;
}

void GraphBuilder::add_nodes(const StringList& ids, std::string_view type) {
  for (std::size_t index = 0; index < ids.size(); ++index) check_id(ids[index]);
  const NodeIndex first = node_count();
  const std::vector<NodeIndex> nodes = draft_->ids.add_all(ids);
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (nodes[index] != first + index) {
      throw InputError(fmt::format("two nodes have the id {}; give each its own", shown(ids[index])));
    }
    draft_->set_type(nodes[index], type);
  }
}

void GraphBuilder::add_link(std::string_view source, std::string_view target, double weight,
                            std::string_view relation) {
  const NodeIndex from = draft_->add_node(source);
  const NodeIndex to = draft_->add_node(target);
  try {
    draft_->add_link(from, to, weight, relation);
  } catch (const InputError& error) {
    throw InputError(compose("the link from {} to {}: {}", shown(source), shown(target), error.message()));
  }
}

void GraphBuilder::add_links(const IndexedLinks& links) {
  const std::size_t count = links.sources.size();
  if (links.targets.size() != count || (!links.weights.empty() && links.weights.size() != count)) {
    throw InputError("the sources, targets and weights of the links must be equally many");
  }
  const RelationIndex relation = add_relation(draft_->relation_names, links.relation);
  const NodeIndex nodes = node_count();
  std::size_t row = 0;
  try {
    while (row < count) {
      const std::size_t size = std::min(kLinksInBlock, count - row);
      LinkBlock block{.ends = std::vector<NodeIndex>(2 * size)};
      if (!links.weights.empty()) block.weights.resize(size);
      if (relation != kNoRelation) block.relations.assign(size, relation);
      for (std::size_t link = 0; link < size; ++link, ++row) {
        block.ends[2 * link] = checked_index(links.sources[row], nodes);
        block.ends[2 * link + 1] = checked_index(links.targets[row], nodes);
        if (!links.weights.empty()) block.weights[link] = checked_weight(links.weights[row], draft_->rules);
      }
      draft_->links.push_back(std::move(block));
    }
  } catch (const InputError& error) {
    throw InputError(compose("the links, row {}: {}", row, error.message()));
  }
}

NodeIndex GraphBuilder::node_count() const {
  return static_cast<NodeIndex>(draft_->ids.size());
}

Graph GraphBuilder::build(const Control& control) {
  ReadReport report;
  return finish(std::exchange(*draft_, {.rules = draft_->rules}), report, control);
}

Network GraphBuilder::build_network(const Control& control) {
  return finish(std::exchange(*draft_, {.rules = draft_->rules}), control);
}

}  // namespace amble
