#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/sort_distinct.h"
#include "linalg/conditional_logit.h"
#include "predict/graph_filter.h"
#include "predict/link_model.h"
#include "predict/link_schema.h"
#include "predict/path_rules.h"

namespace amble {

/// What speaks for a link to a target, as places in LogitFeatures. A sum x enters as log(1 + x / unit).
enum LinkSignal : std::uint8_t {
  /// The target's links of this channel, and of any.
  kPopularity,
  kVolume,
  /// Whether the target has a link of this channel or, where types decide the relation, their affinity.
  kSuitability,
  /// LinkSchema::overlap(), if another channel links the pair already.
  kOverlap,
  /// From the GraphFilter: walks of two steps that go back, and that go on (two); closeness; four of votes.
  kBackWalks,
  kOnwardWalks,
  kCloseness = kOnwardWalks + 2,
  kVotes,
  /// Three, from the PathRules.
  kPaths = kVotes + 4,
  /// The LinkModel's logit.
  kLearnt = kPaths + 3,
  /// In their place where there is no LinkModel: popularity times the log of the source's links, since
  /// newcomers and veterans choose differently.
  kPopularityByActivity = kPaths,
};

/// Which nodes would one source link to by one channel?
struct LinkQuestion {
  /// A source's links are held out so many at a time: each eighth, so that the rest still describe it.
  static constexpr std::size_t kFolds = 8;

  /// kNoNode for a basket alone.
  NodeIndex source = kNoNode;
  LinkEnd end;
  /// Sorted, and none linked to the source in the graph.
  std::span<const NodeIndex> basket;
  /// If set, the source's links in the channel, and then the basket, are left out at the places that leave
  /// this remainder. The learnt signals have seen those links, and are not used.
  std::optional<std::size_t> held_out;

  /// That remainder, for a target of the source or of the basket.
  std::size_t fold_of(NodeIndex target, const LinkLists& links) const;
};

/// What the questions to one network share.
struct LinkEvidence {
  /// For use inside with_threads(). The graph must outlive it.
  explicit LinkEvidence(const Graph& graph) : links(graph), schema(links) {}
  /// From a model's index, and so must the reader.
  LinkEvidence(const Graph& graph, const TensorReader& reader)
      : links(graph, reader), schema(links, reader) {}

  LinkLists links;
  LinkSchema schema;
  /// Both are empty unless the model was trained for links.
  PathRules rules;
  std::optional<LinkModel> learnt;

  /// The LinkModel's query vector for a source, a basket or both.
  void learnt_query(const LinkQuestion& question, std::span<float> query) const;
};

/// The signals of one question at a time. Each thread needs its own.
class Signals {
 public:
  explicit Signals(const LinkEvidence& evidence);

  /// The question's basket must stay as it is until the next call.
  void open(const LinkQuestion& question);
  const LinkQuestion& question() const { return question_; }
  const GraphFilter& filter() const { return filter_; }
  /// How many links the source has in all and in the channel, less those that are held out.
  std::size_t degree() const { return degree_; }
  std::size_t link_count() const { return link_count_; }
  float mean_strength() const { return mean_strength_; }
  std::span<const NodeIndex> held_out() const { return held_out_; }

  /// Whether the link would make sense, and whether the source or its basket has it, held out or not.
  bool is_possible(NodeIndex target);
  bool is_known(NodeIndex target) const;
  /// Sorted, distinct nodes that pass `allows`: about `most` that the links favour, and some popular ones.
  std::vector<NodeIndex> candidates(std::size_t most, absl::FunctionRef<bool(NodeIndex)> allows);
  std::vector<LogitFeatures> of(std::span<const NodeIndex> targets);
  /// The source's neighbours that speak most for the link, best first.
  std::vector<NodeIndex> reasons(NodeIndex target, std::size_t most) const;

 private:
  void gather_steps();
  float affinity(Kind target);
  float overlap(NodeIndex target) const;

  const LinkEvidence& evidence_;
  const LinkLists& links_;
  LinkQuestion question_;
  bool uses_learnt_ = false;
  std::vector<Step> steps_;
  std::size_t degree_ = 0;
  float mean_strength_ = 1;
  std::size_t link_count_ = 0;
  std::vector<NodeIndex> held_out_;
  /// Sorted by node.
  std::vector<Neighbour> overlaps_;
  /// For each kind: NaN until it is looked up, and minus infinity if it cannot be a target.
  std::vector<float> affinities_;
  GraphFilter filter_;
  SparseSums paths_;
  std::vector<float> query_;
};

}  // namespace amble
