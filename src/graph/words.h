#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/graph.h"

struct UBreakIterator;

namespace amble {

/// Splits UTF-8 text into case-folded words by Unicode's rules, and by dictionary in Chinese, Japanese and
/// Thai. Punctuation is dropped. Each thread needs its own.
class WordSplitter {
 public:
  /// A word is valid during its call.
  void split(std::string_view text, absl::FunctionRef<void(std::string_view word)> on_word);

 private:
  void split_by_rules(std::string_view text, absl::FunctionRef<void(std::string_view)> on_word);

  std::shared_ptr<UBreakIterator> breaks_;
  std::string folded_;
};

/// The texts to use, by node and then in order.
std::vector<std::size_t> ordered_texts(const StringList& texts, std::span<const NodeIndex> nodes);

/// texts[i] belongs to nodes[i]. A node's texts are joined in order, each distinct one once.
Texts split_texts(const StringList& texts, std::span<const NodeIndex> nodes, NodeIndex node_count,
                  const Control& control);

}  // namespace amble
