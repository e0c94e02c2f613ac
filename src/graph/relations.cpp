#include "graph/relations.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <bit>
#include <utility>

#include <algorithm>
#include "amble/error.h"
#include "base/compose.h"
#include "base/shown.h"
#include "graph/limits.h"
#include "graph/names.h"

namespace amble {
namespace {

/// Order-free digests of a relation's links, as given and turned round. Where one relation's `forward` is
/// another's `backward`, the input holds both directions of the same links.
struct Digest {
  std::uint64_t forward = 0;
  std::uint64_t backward = 0;
  std::uint64_t links = 0;
  std::uint64_t self_loops = 0;
};

std::uint64_t scrambled(NodeIndex from, NodeIndex to, float weight) {
  std::uint64_t hash = std::uint64_t{from} << 32U | to;
  for (int round = 0; round < 3; ++round) {
    hash = (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93 + std::bit_cast<std::uint32_t>(weight);
  }
  return hash ^ hash >> 32U;
}

std::vector<Digest> digests_of(const Draft& draft) {
  std::vector<Digest> digests(draft.relation_names.size());
  for (const LinkBlock& block : draft.links) {
    for (std::size_t link = 0; link < block.relations.size(); ++link) {
      if (block.relations[link] == kNoRelation) continue;
      Digest& digest = digests[block.relations[link]];
      digest.forward += scrambled(block.source(link), block.target(link), block.weight(link));
      digest.backward += scrambled(block.target(link), block.source(link), block.weight(link));
      digest.self_loops += block.source(link) == block.target(link) ? 1 : 0;
      ++digest.links;
    }
  }
  return digests;
}

class RelationMaker {
 public:
  RelationMaker(Draft& draft, Graph& graph) : draft_(draft), graph_(graph), relations_(graph.relations) {}

  std::vector<RelationIndex> settle() && {
    const std::vector<RelationIndex> renumbered = keep_named();
    const std::size_t named = relations_.size();
    for (LinkBlock& block : draft_.links) {
      block.relations.resize(block.size(), kNoRelation);
      for (std::size_t link = 0; link < block.size(); ++link) {
        RelationIndex& relation = block.relations[link];
        relation = relation != kNoRelation
                       ? renumbered[relation]
                       : inferred(graph_.type(block.source(link)), graph_.type(block.target(link)));
      }
    }
    declare_symmetric(named);
    if (!graph_.directed) {
      find_stored_inverses(named);
      for (std::size_t index = 0; index < named; ++index) {
        if (relations_[index].inverse != kNoRelation) continue;
        add_inverse(static_cast<RelationIndex>(index), inverse_name(relations_[index].name));
      }
    }
    return std::move(back_);
  }

 private:
  RelationIndex add(std::string name) {
    if (relations_.size() >= 2 * kMaxRelations) {
      throw InputError(fmt::format("the node types make more than {} relations; merge some", kMaxRelations));
    }
    while (names_.find(name) != kNoNode) name += '\'';
    names_.add(name);
    relations_.push_back({.name = std::move(name)});
    back_.push_back(kNoRelation);
    return static_cast<RelationIndex>(relations_.size() - 1);
  }

  void pair(RelationIndex one, RelationIndex other, bool stored) {
    relations_[one].inverse = other;
    relations_[other].inverse = one;
    if (stored) return;
    back_[one] = other;
    back_[other] = one;
  }

  RelationIndex add_inverse(RelationIndex relation, std::string name) {
    const RelationIndex inverse = add(std::move(name));
    relations_[inverse].added = true;
    pair(relation, inverse, false);
    return inverse;
  }

  /// Adds the named relations that still have links, and returns their new indices.
  std::vector<RelationIndex> keep_named() {
    const std::vector<Digest> digests = digests_of(draft_);
    std::vector<RelationIndex> renumbered(digests.size(), kNoRelation);
    for (std::size_t index = 0; index < digests.size(); ++index) {
      if (digests[index].links == 0) continue;
      renumbered[index] = add(std::string(draft_.relation_names.ids()[index]));
      digests_.push_back(digests[index]);
    }
    return renumbered;
  }

  std::string pair_name(TypeIndex from, TypeIndex to) const {
    return graph_.type_names.empty() ? "link" : graph_.type_names[from] + "-" + graph_.type_names[to];
  }

  RelationIndex inferred(TypeIndex from, TypeIndex to) {
    const auto key = [](TypeIndex high, TypeIndex low) { return std::uint32_t{high} << 16U | low; };
    if (const auto found = of_types_.find(key(from, to)); found != of_types_.end()) return found->second;
    const RelationIndex relation = add(pair_name(from, to));
    of_types_[key(from, to)] = relation;
    if (graph_.directed) return relation;
    if (from == to) {
      pair(relation, relation, false);
    } else {
      of_types_[key(to, from)] = add_inverse(relation, pair_name(to, from));
    }
    return relation;
  }

  void declare_symmetric(std::size_t named) {
    for (const std::string& name : draft_.rules.symmetric) {
      const auto found = std::ranges::find(relations_, name_key(name),
                                           [](const Relation& relation) { return name_key(relation.name); });
      const auto index = static_cast<std::size_t>(found - relations_.begin());
      if (found == relations_.end()) {
        throw InputError(compose("{} names {}, which no link has; the relations are {}", mention("symmetric"),
                                 shown(name), listed(names_.to_vector())));
      }
      if (relations_[index].inverse != kNoRelation) continue;
      const auto relation = static_cast<RelationIndex>(index);
      pair(relation, relation, index < named && digests_[index].forward == digests_[index].backward);
    }
  }

  void find_stored_inverses(std::size_t named) {
    absl::flat_hash_map<std::uint64_t, std::vector<RelationIndex>> waiting;
    std::vector<std::string> found;
    for (std::size_t index = 0; index < named; ++index) {
      const auto relation = static_cast<RelationIndex>(index);
      const Digest& digest = digests_[relation];
      if (relations_[relation].inverse != kNoRelation || digest.self_loops == digest.links) continue;
      waiting[digest.forward].push_back(relation);
      std::vector<RelationIndex>& matches = waiting[digest.backward];
      if (matches.empty()) continue;
      const RelationIndex other = matches.front();
      std::erase(matches, other);
      std::erase(waiting[digest.forward], relation);
      pair(relation, other, true);
      const std::string name = shown(relations_[relation].name);
      found.push_back(other == relation ? name + " is its own"
                                        : shown(relations_[other].name) + " and " + name);
    }
    if (found.empty()) return;
    draft_.report.guesses.emplace_back(
        fmt::format("the links already hold these inverse relations: {}", listed(found)));
  }

  Draft& draft_;
  const Graph& graph_;
  std::vector<Relation>& relations_;
  std::vector<RelationIndex> back_;
  std::vector<Digest> digests_;
  IdIndex names_;
  absl::flat_hash_map<std::uint32_t, RelationIndex> of_types_;
};

}  // namespace

std::vector<RelationIndex> settle_relations(Draft& draft, Graph& graph) {
  if (draft.relation_names.size() > 0 || !graph.type_names.empty()) {
    return RelationMaker(draft, graph).settle();
  }
  if (!draft.rules.symmetric.empty()) {
    throw InputError(mention("symmetric") + " names a relation, but the links have none; leave it out");
  }
  return {graph.directed ? kNoRelation : RelationIndex{0}};
}

}  // namespace amble
