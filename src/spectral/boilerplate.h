#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "spectral/nearby_pairs.h"

namespace amble {

/// The phrases that many texts repeat although their nodes have nothing to do with each other: "N/A", "No
/// abstract available", a copyright line. They would make those nodes alike.
///
/// A phrase is three words in a row, where the start and the end of a text count as words, and all words that
/// only one text has count as the same, as a serial number should. A common phrase or word is kept in so far
/// as its holders' neighbours hold it more often than any node does (Newman's assortativity).
///
/// A text that is largely such phrases is a form, and its other words are fields: "Added on 2004-03-17". They
/// go too, unless neighbours share the fields of that form more often than chance would have it.
class Boilerplate {
 public:
  Boilerplate(const Graph& graph, const Transitions& transitions);

  /// Lowers the weights of a text's words, as far as 0. They start as 1.
  void weigh(std::span<const WordIndex> text, std::span<float> weights) const;

 private:
  struct Phrase {
    float weight;
    /// In the sample. A form goes by the name of its commonest phrase.
    NodeIndex holders;
    float field_weight = 1;
  };
  /// The form that a text has, and how far it counts as one. Null if it has no boilerplate.
  struct Form {
    const Phrase* phrase = nullptr;
    double certainty = 0;
  };

  /// Calls visit(key, position of its middle word) for each phrase without a rare word.
  template <class Visit>
  void for_each_phrase(std::span<const WordIndex> text, Visit visit) const;
  void judge_phrases(const Texts& texts, const NearbyPairs& sample);
  void judge_fields(const Texts& texts, const NearbyPairs& sample, double text_count);
  Form weigh_phrases(std::span<const WordIndex> text, std::span<float> weights) const;

  /// For each word, how many texts hold it.
  std::vector<NodeIndex> holders_;
  NodeIndex most_for_rare_ = 0;
  /// Those that weigh less than 1, by their keys.
  absl::flat_hash_map<std::uint64_t, Phrase> phrases_;
  /// The least that each word weighs, wherever it stands.
  std::vector<float> least_weights_;
};

}  // namespace amble
