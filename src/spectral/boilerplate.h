#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "spectral/transitions.h"

namespace amble {

/// The phrases that many texts repeat although their nodes have nothing to do with each other: "N/A", "No
/// abstract available", a copyright line. They would make those nodes alike.
///
/// A phrase is three words in a row, where the start and the end of a text count as words, and all words that
/// only one text has count as the same, as the serial number in a template should. A common phrase is kept in
/// so far as its holders' neighbours hold it more often than any node does (Newman's assortativity).
class Boilerplate {
 public:
  Boilerplate(const Graph& graph, const Transitions& transitions);

  /// Lowers the weights of the words of a text that lie in such phrases, as far as 0.
  void weigh(std::span<const WordIndex> text, std::span<float> weights) const;

 private:
  enum class Frequency : std::uint8_t { kUnique, kRare, kCommon };

  /// Calls visit(key, position of its middle word) for each phrase without a rare word.
  template <class Visit>
  void for_each_phrase(std::span<const WordIndex> text, Visit visit) const;

  std::vector<Frequency> frequencies_;
  /// What the words of each such phrase weigh, by the phrase's key.
  absl::flat_hash_map<std::uint64_t, float> weights_;
};

}  // namespace amble
