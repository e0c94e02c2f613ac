#include "predict/request.h"

#include <algorithm>

#include "graph/id_lookup.h"
#include "graph/names.h"

namespace amble {

Query query_of(const Graph& graph, NodeIndex source, std::string_view relation) {
  Query query = {.source = source};
  if (relation.ends_with(kInverseMark) &&
      std::ranges::count(graph.relations, relation, &Relation::name) == 0) {
    relation.remove_suffix(kInverseMark.size());
    query.incoming = true;
  }
  if (!relation.empty()) query.relation = relation_named(graph, std::string(relation)).value();
  return query;
}

Requests::Requests(const LinkScorer& scorer, const PredictOptions& options, const Candidates& candidates)
    : scorer_(scorer),
      graph_(scorer.graph()),
      links_(scorer.evidence().links),
      schema_(scorer.evidence().schema),
      type_(type_named(graph_, options.type)),
      usual_(query_of(graph_, kNoNode, options.relation.value_or(""))),
      among_(candidates.among),
      excluded_(candidates.excluded) {
  usual_.incoming |= options.incoming;
  if (among_) sort_distinct(*among_);
  sort_distinct(excluded_);
  for (const Link& pair : candidates.excluded_pairs) excluded_pairs_.emplace_back(pair.source, pair.target);
  std::ranges::sort(excluded_pairs_);
}

std::vector<NodeIndex> Requests::linked_nodes(NodeIndex source, bool incoming) const {
  std::vector<NodeIndex> nodes;
  const ArcRange arcs = links_.arcs(source);
  for (ArcIndex arc = arcs.begin; arc < arcs.end; ++arc) {
    if (links_.is_incoming(links_.channel(arc)) == incoming) nodes.push_back(links_.target(arc));
  }
  sort_distinct(nodes);
  return nodes;
}

bool Requests::suits_far_end(NodeIndex source, RelationIndex relation) const {
  if (source == kNoNode || graph_.relations[relation].added) return false;
  if (links_.by_relation()) return schema_.is_far_end(source, links_.channel_of(relation, false));
  return std::ranges::none_of(schema_.kinds_with(links_.inverse(0)), [&](Kind kind) {
    return schema_.relation_between({schema_.kind(source), 0}, kind) == relation;
  });
}

Request Requests::of(const Query& query) const {
  Request request = {query.source, query.basket, {}, query.relation, query.incoming};
  if (query.relation == kNoRelation) {
    request.relation = usual_.relation;
    request.incoming |= usual_.incoming;
    if (request.relation != kNoRelation && !request.incoming &&
        suits_far_end(query.source, request.relation)) {
      request.incoming = graph_.directed;
      if (!graph_.directed) request.relation = graph_.relations[request.relation].inverse;
    }
  }
  request.incoming &= graph_.directed || request.relation != kNoRelation;
  sort_distinct(request.basket);
  if (request.relation != kNoRelation) {
    request.channels = {links_.channel_of(request.relation, request.incoming)};
  } else {
    request.channels =
        scorer_.likely_channels(query.source, request.basket, request.incoming, [&](Channel channel) {
          if (type_) return schema_.can_start({*type_, links_.inverse(channel)});
          return query.source == kNoNode || links_.degree(query.source, channel) == 0 ||
                 !schema_.is_functional({schema_.kind(query.source), channel});
        });
  }
  if (query.source == kNoNode || request.channels.empty()) return request;
  if (request.relation == kNoRelation && links_.by_relation())
    request.linked = linked_nodes(query.source, request.incoming);
  std::erase_if(request.basket,
                [&](NodeIndex node) { return links_.has_link(query.source, request.channels[0], node); });
  return request;
}

RelationIndex Requests::forward_relation(const Request& request) const {
  return request.incoming && !graph_.directed ? graph_.relations[request.relation].inverse : request.relation;
}

RelationIndex Requests::relation_to(const Request& request, LinkEnd end, NodeIndex target) const {
  if (request.relation != kNoRelation || graph_.relations.empty()) return request.relation;
  return links_.by_relation() ? links_.relation_of(end.channel)
                              : schema_.relation_between(end, schema_.kind(target));
}

bool Requests::admits(const Request& request, LinkEnd end, NodeIndex target) const {
  if ((type_ && graph_.type(target) != *type_) || (among_ && !std::ranges::binary_search(*among_, target)) ||
      std::ranges::binary_search(excluded_, target) ||
      std::ranges::binary_search(excluded_pairs_, std::pair(request.source, target))) {
    return false;
  }
  // Nothing at all is known of such a node.
  if (links_.degree(target) == 0 && is_zero(scorer_.vectors().row(target))) return false;
  if (links_.by_relation() || graph_.relations.empty()) return true;
  const Kind kind = schema_.kind(target);
  if (request.relation != kNoRelation)
    return schema_.relation_between(end, kind) == forward_relation(request);
  return type_ || request.source == kNoNode || !schema_.is_functional(end, kind) ||
         std::ranges::none_of(
             links_.targets().subspan(links_.arcs(request.source).begin, links_.degree(request.source)),
             [&](NodeIndex node) { return schema_.kind(node) == kind && node != target; });
}

bool Requests::is_linked(const Request& request, Channel channel, NodeIndex target) const {
  if (std::ranges::binary_search(request.basket, target)) return true;
  if (request.source == kNoNode) return false;
  if (request.relation != kNoRelation || !links_.by_relation())
    return links_.has_link(request.source, channel, target);
  return std::ranges::binary_search(request.linked, target);
}

std::size_t Requests::excluded_count(NodeIndex source) const {
  return excluded_.size() +
         std::ranges::equal_range(excluded_pairs_, source, {}, &std::pair<NodeIndex, NodeIndex>::first)
             .size();
}

}  // namespace amble
