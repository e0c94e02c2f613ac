#pragma once

#include "methods/auto/sources.h"

namespace amble {

/// What is measured of one kind of content, such as the words.
struct ContentProfile {
  std::size_t holders = 0;
  /// Those without links, which nothing else can place.
  std::size_t unlinked_holders = 0;
  std::size_t terms = 0;
  /// The distinct terms of each holder, added up.
  std::uint64_t entries = 0;
  /// The distinct terms of a typical holder.
  double terms_each = 0;
  /// The share of all nodes that have content which others have too.
  double coverage = 0;
  /// The mean cosine between the main topics of nearby nodes. About 0.5 in a citation network, 0 by chance.
  double agreement = 0;
  /// The same between one half of a node's terms and the other half. About 0 for names, which have no topics.
  double coherence = 0;
};

/// What is measured of a network. It depends on no option and no seed, and no label is among its sources.
struct Profile {
  std::size_t nodes = 0;
  /// Two for each link.
  std::uint64_t arcs = 0;
  /// The links of a typical node, counted as fewer where a few outweigh the rest.
  double mean_degree = 0;
  /// Those as a share of the nodes of its connected component.
  double density = 0;
  /// How often a walk of three steps ends beside its start: near 1 where the nodes lie in blocks in which
  /// nearly all possible links are there.
  double closure = 0;
  /// That less what chance would give nodes of the same degrees. A giant hub closes walks, and is no
  /// community.
  double excess_closure = 0;
  /// The share of the links that lead to categories, such as a genre or a country, rather than to peers.
  double category_share = 0;
  bool has_text = false;
  bool has_features = false;
  ContentProfile words;
  ContentProfile features;
};

Profile measure(const Sources& sources, const Control& control);

}  // namespace amble
