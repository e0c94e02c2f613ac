#include "graph/title_index.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string>

namespace amble {
namespace {

/// Hashing all titles takes about as long as so many scans of them.
constexpr std::size_t kScansBeforeHashing = 32;

std::string folded(std::string_view text) {
  return absl::AsciiStrToLower(std::string(text));
}

std::size_t hash_of(std::string_view title) {
  return std::hash<std::string>()(folded(title));
}

}  // namespace

std::vector<NodeIndex> TitleIndex::in_any_case(std::string_view title) const {
  std::vector<NodeIndex> nodes;
  const std::string lower = folded(title);
  const auto add_if_same = [&](NodeIndex node) {
    if (titles_[node].size() == lower.size() &&
        std::ranges::equal(titles_[node], lower, {}, absl::ascii_tolower))
      nodes.push_back(node);
  };
  if (searches_++ < kScansBeforeHashing) {
    for (NodeIndex node = 0; node < titles_.size() && !title.empty(); ++node) add_if_same(node);
    return nodes;
  }
  std::call_once(is_hashed_, [&] {
    for (NodeIndex node = 0; node < titles_.size(); ++node) {
      if (!titles_[node].empty()) hashed_.emplace_back(hash_of(titles_[node]), node);
    }
    std::ranges::sort(hashed_);
  });
  const std::size_t hash = hash_of(title);
  for (auto entry = std::ranges::lower_bound(hashed_, std::pair(hash, NodeIndex{0}));
       entry != hashed_.end() && entry->first == hash; ++entry) {
    add_if_same(entry->second);
  }
  return nodes;
}

std::vector<NodeIndex> TitleIndex::find(std::string_view title) const {
  std::vector<NodeIndex> nodes = in_any_case(title);
  const auto differs = [&](NodeIndex node) { return titles_[node] != title; };
  if (!std::ranges::all_of(nodes, differs)) std::erase_if(nodes, differs);
  return nodes;
}

}  // namespace amble
