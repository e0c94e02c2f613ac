#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/word_vectors.h"
#include "update/content_encoders.h"
#include "update/link_placer.h"

namespace amble {

/// What of a node is to place it.
struct Clues {
  std::vector<Edge> edges;
  bool text = true;
  bool features = true;
  /// The nodes that share its neighbours, which take the longest to find.
  bool peers = true;
};

/// Infers a node's vector from its links (LinkPlacer), and its words and features (SparseRegression). All are
/// fitted on a bounded sample of the old nodes, so it suits any method. They are fitted apart because the old
/// vectors were trained on their own links; in one fit, that leak would give the links all the weight.
class Placer {
 public:
  /// `table` has vectors for the nodes `placed` and zeros for the others, which the caller may fill in
  /// between calls. It and `adjacency` must outlive this. `asked` are those that place() will get. For use
  /// inside with_threads().
  Placer(const UndirectedView& adjacency, const Matrix& table, std::span<const NodeIndex> placed,
         std::span<const NodeIndex> asked);

  /// Writes the place that the clues suggest, or returns false if nothing is known of them. Safe from several
  /// threads.
  bool place(NodeIndex node, const Clues& clues, std::span<float> vector) const;

 private:
  /// The words, or one source of features. It predicts the vector, and beside it what the links leave
  /// unexplained of it: a method may give a node's own content dimensions that its neighbours do not tell.
  struct ContentModel {
    bool is_text;
    ContentEncoder encoder;
    SparseRegression regression;
  };
  /// For the nodes of one type.
  struct TypeModel {
    LinkPlacer links;
    std::vector<ContentModel> contents;
    /// Their mean vector and mean length.
    std::vector<float> mean;
    float length = 0;
  };

  TypeModel fit_type(TypeIndex type, std::span<const NodeIndex> placed,
                     std::span<const NodeIndex> asked) const;
  ContentModel fit_content(bool is_text, ContentEncoder encoder, std::span<const NodeIndex> examples,
                           const LinkPlacer& links) const;
  float fit_text_distance() const;
  /// Writes the mean of the two predictions over the node's sources, or returns false if it has none.
  bool predict_from_content(NodeIndex node, const Clues& clues, std::span<float> predicted) const;

  const UndirectedView& adjacency_;
  const Matrix& table_;
  std::size_t width_;
  /// The regression knows only the words of its sample, and these all others too.
  std::vector<NodeIndex> text_nodes_;
  WordVectors words_;
  float text_distance_;
  std::map<TypeIndex, TypeModel> models_;
};

}  // namespace amble
