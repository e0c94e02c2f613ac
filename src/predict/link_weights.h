#pragma once

#include <optional>
#include <span>
#include <vector>

#include "amble/matrix.h"
#include "predict/signals.h"

namespace amble {

/// A question, with its candidates and the hidden links among them.
struct Example {
  LinkEnd end;
  /// The links that its source still had in the channel.
  std::size_t link_count = 0;
  ChoiceSet choice;
};

/// Turns signals into scores. The weights w are a conditional logit's: of all targets, v is the source's next
/// with the chance exp(w . x_v) / Z. Each relation, or else each kind of source, has its own, which stay near
/// those of all together unless many examples say otherwise. Z is not summed but estimated from the source's
/// number of links, so that a score depends on the pair alone.
class LinkWeights {
 public:
  struct Prior {
    LogitFeatures weights = {};
    /// How many times the usual evidence it takes to move them.
    double firmness = 1;
  };

  /// For use inside with_threads().
  static LinkWeights fit(std::vector<Example> examples, const Prior& prior, const LinkLists& links);
  /// Nothing if the table is not one of to_table()'s.
  static std::optional<LinkWeights> from_table(const Matrix& table, const LinkLists& links);
  Matrix to_table() const;

  const LogitFeatures& of(LinkEnd end) const { return row_of(end).weights; }
  /// The estimate of log Z.
  float usual_log_partition(LinkEnd end, std::size_t link_count) const;

 private:
  struct Row {
    LogitFeatures weights = {};
    /// log Z is about intercept + slope log(1 + links).
    float intercept = 0;
    float slope = 0;
  };

  explicit LinkWeights(const LinkLists& links)
      : by_relation_(links.by_relation()), channels_(links.channel_count()) {}
  std::size_t group_of(LinkEnd end) const {
    return by_relation_ ? end.channel : end.kind * channels_ + end.channel;
  }
  const Row& row_of(LinkEnd end) const {
    return rows_[group_of(end) + 1 < rows_.size() ? group_of(end) + 1 : 0];
  }
  static Row fit_row(std::span<const ChoiceSet> choices, std::span<const Example> examples, const Row& prior,
                     double penalty);

  bool by_relation_;
  std::size_t channels_;
  /// That of all groups together, and then each group's.
  std::vector<Row> rows_;
};

}  // namespace amble
