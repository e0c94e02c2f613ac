#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/surroundings.h"
#include "model/word_vectors.h"
#include "update/link_map.h"

namespace amble {

/// Says where a node belongs in a trained table, from its links and its text. It learns how from a bounded
/// sample of the old nodes, and so suits any method. Links and text are fitted apart, since the old vectors
/// have seen their own links: together, those would take all the credit.
class Placer {
 public:
  /// `table` has the rows of `old_table` and zeros for the new nodes, which the caller may fill in between
  /// calls. `nodes` are those that will be asked about. The others must outlive this. For use inside
  /// with_threads().
  Placer(const Texts& old_texts, const Matrix& old_table, const Surroundings& around, const Matrix& table,
         std::span<const NodeIndex> nodes);

  /// The node's links; a bounded sample of a hub's.
  std::vector<Tie> ties_of(NodeIndex node) const;

  /// Writes the place that these links and words suggest, or returns false if nothing is known of them. The
  /// text counts as much as one link. Safe from several threads.
  bool place(NodeIndex node, std::span<const Tie> ties, std::span<const WordIndex> words,
             std::span<float> vector) const;

 private:
  /// How the nodes of one type follow from their links.
  struct Rule {
    /// Whether a neighbour counts by the inverse root of its own links, as some methods have it.
    bool discounts_hubs;
    LinkMap map;
  };

  /// The mean neighbours of the hubs that several of a sample's nodes link to, worked out once.
  struct HubMeans;

  bool is_known(Tie tie, NodeIndex asker) const;
  /// Adds a share of the mean neighbour of `first`, without `asker`.
  void add_second_mean(NodeIndex first, NodeIndex asker, double share, float* sum) const;
  HubMeans hub_means(std::span<const NodeIndex> sample) const;
  /// Returns how many of the ties have a vector.
  std::size_t write_means(NodeIndex node, std::span<const Tie> ties, bool discounts_hubs,
                          const HubMeans& hubs, std::span<float> means) const;
  Rule fit_links(std::span<const NodeIndex> sample, const HubMeans& hubs, bool discounts_hubs) const;
  float fit_text_distance(const Texts& old_texts) const;

  const Surroundings& around_;
  const Matrix& table_;
  std::size_t width_;
  /// The old nodes on which the text is fitted.
  std::vector<NodeIndex> authors_;
  WordVectors words_;
  float text_distance_;
  std::map<TypeIndex, Rule> rules_;
};

}  // namespace amble
