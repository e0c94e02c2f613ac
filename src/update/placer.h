#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/undirected_view.h"
#include "model/word_vectors.h"
#include "update/feature_regression.h"
#include "update/neighbour_regression.h"

namespace amble {

/// Infers a node's vector from its links (NeighbourRegression), its text (WordVectors) and its features
/// (FeatureRegression). All are fitted on a bounded sample of the old nodes, so it suits any method. They are
/// fitted apart because the old vectors were trained on their own links; in one fit, that leak would give the
/// links all the weight.
class Placer {
 public:
  /// `table` has the rows of `old_table` and zeros for the new nodes, which the caller may fill in between
  /// calls. `nodes` are those that will be asked about. The others must outlive this. For use inside
  /// with_threads().
  Placer(const Texts& old_texts, const Matrix& old_table, const UndirectedView& adjacency,
         const Matrix& table, std::span<const NodeIndex> nodes);

  /// The node's links; a bounded sample of a hub's.
  std::vector<Edge> edges_of(NodeIndex node) const;

  /// Writes the place that these links and words, and perhaps its features, suggest, or returns false if
  /// nothing is known of them. The text and the features count as much as one link each. Safe from several
  /// threads.
  bool place(NodeIndex node, std::span<const Edge> edges, std::span<const WordIndex> words,
             bool uses_features, std::span<float> vector) const;

 private:
  /// The regression for the nodes of one type.
  struct TypeModel {
    /// Whether a neighbour is weighted by 1 / sqrt(its degree). Both ways are fitted, and the better is kept.
    bool discounts_hubs;
    NeighbourRegression regression;
    /// One for each source of the type's features. Each predicts the vector, and beside it what the links
    /// leave unexplained of it: a method may give a node's own features dimensions that its neighbours do not
    /// tell.
    std::vector<FeatureRegression> features;
  };

  /// The mean neighbour vectors of the hubs that several of a sample's nodes link to, computed once.
  struct HubMeans;

  bool is_known(Edge edge, NodeIndex excluded) const;
  /// Adds `share` times the mean vector of the neighbours of `first`, other than `excluded`.
  void add_second_mean(NodeIndex first, NodeIndex excluded, double share, float* sum) const;
  HubMeans hub_means(std::span<const NodeIndex> sample) const;
  /// Writes [m1 m2], and returns how many of the edges lead to a node with a vector.
  std::size_t write_hop_means(NodeIndex node, std::span<const Edge> edges, bool discounts_hubs,
                              const HubMeans& hubs, std::span<float> means) const;
  TypeModel fit_links(std::span<const NodeIndex> sample, const HubMeans& hubs, bool discounts_hubs) const;
  /// Writes the place that the links suggest, at the padded width, and returns how many of them count.
  std::size_t place_by_links(NodeIndex node, std::span<const Edge> edges, const HubMeans& hubs,
                             std::span<float> vector) const;
  FeatureRegression fit_features(const Features& features, TypeIndex type) const;
  float fit_text_distance(const Texts& old_texts) const;

  const UndirectedView& adjacency_;
  const Matrix& table_;
  std::size_t width_;
  /// The old nodes on which the text is fitted.
  std::vector<NodeIndex> text_nodes_;
  WordVectors words_;
  float text_distance_;
  std::map<TypeIndex, TypeModel> models_;
};

}  // namespace amble
