#pragma once

#include <optional>
#include <span>
#include <vector>

#include "amble/model.h"
#include "predict/link_weights.h"
#include "predict/signals_pool.h"

namespace amble {

/// A model's predictor, ready to score links. The model must outlive it. Safe to use from several threads.
class LinkScorer {
 public:
  /// Fits the weights that the model lacks. For use inside with_threads().
  LinkScorer(const Model& model, const Control& control);
  /// For a model's outline, whose links and vectors stay in its file. They must outlive it too.
  LinkScorer(const Model& outline, const TensorReader& reader, const StoredVectors& vectors,
             const Control& control);

  /// It may lack its arcs, texts and features.
  const Graph& graph() const { return evidence_.links.graph(); }
  const NodeVectors& vectors() const { return vectors_; }
  const LinkEvidence& evidence() const { return evidence_; }
  SignalsPool::Loan borrow_signals() const { return pool_.borrow(); }

  /// The question of a source or a basket. Its kind is inferred if the source has none to show.
  LinkQuestion question_of(NodeIndex source, std::span<const NodeIndex> basket, Channel channel) const;
  /// The few channels, of one direction and passing `wanted`, in which the next link is likeliest to be.
  std::vector<Channel> likely_channels(NodeIndex source, std::span<const NodeIndex> basket, bool incoming,
                                       absl::FunctionRef<bool(Channel)> wanted) const;
  /// The unit vector of the source, of its basket, or between them.
  std::vector<float> direction_of(const LinkQuestion& question) const;

  /// The scores of these targets for the question that `signals` has open.
  std::vector<Neighbour> score(Signals& signals, std::span<const NodeIndex> targets) const;
  /// The scores of targets that the source or its basket has, each with an eighth of its links held out. It
  /// leaves another question open.
  std::vector<Neighbour> score_known(Signals& signals, LinkQuestion question,
                                     std::span<const NodeIndex> targets) const;

 private:
  void take_up(const Model& model);
  Kind kind_of(NodeIndex source, std::span<const NodeIndex> basket) const;
  void add_cosines(const Signals& signals, std::span<const LogitFeatures> rows,
                   std::span<Neighbour> log_odds) const;
  float cosine(std::span<const float> direction, NodeIndex target) const;

  NodeVectors vectors_;
  LinkEvidence evidence_;
  LinkWeights filter_weights_;
  std::optional<LinkWeights> joined_weights_;
  /// The means over links of their cosine, and of their target's kPopularity.
  float usual_cosine_ = 0;
  float usual_popularity_ = 0;
  mutable SignalsPool pool_;
};

}  // namespace amble
