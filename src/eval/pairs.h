#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "amble/split.h"
#include "base/random.h"

namespace amble {

/// An unordered pair of nodes: (lower index << 32) | higher index.
using Pair = std::uint64_t;
using PairSet = absl::flat_hash_set<Pair>;

inline Pair pair_of(NodeIndex first, NodeIndex second) {
  return Pair{std::min(first, second)} << 32U | std::max(first, second);
}

/// Whether an arc runs between them in either direction.
bool are_linked(const Graph& graph, NodeIndex first, NodeIndex second);

/// Whether the graph has the link; by any relation if it names none.
bool has_link(const Graph& graph, const Link& link);

/// The distinct pairs of two nodes that have a link, of that relation if one is named.
std::vector<Pair> linked_pairs(const Graph& graph, const std::optional<std::string>& relation);

/// How many of `pairs` the share asks for: at least one, and never all.
std::size_t wanted_pairs(std::size_t pairs, double test_share);

/// The pairs that split() holds out. Throws InputError if there can be none.
PairSet hold_out_at_random(const Graph& graph, const SplitOptions& options, const Control& control);

/// The rows as links of `graph`, with kNoNode and kNoRelation for names that it lacks.
std::vector<Link> links_in(const Graph& graph, const EdgeRows& rows);

/// For each of `links` whose ends are both nodes, a pair that is linked neither there nor in the graph. It
/// has the same source where possible, and a `usable` target of the same type or, in a graph without types, a
/// target of the same relation. Where the graph is too dense there are fewer, and a note.
std::vector<Link> draw_non_links(const Graph& graph, std::span<const Link> links,
                                 const std::vector<bool>& usable, std::int64_t seed, const Control& control);

}  // namespace amble
