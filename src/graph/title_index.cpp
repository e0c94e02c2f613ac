#include "graph/title_index.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string>

namespace amble {
namespace {

std::string folded(std::string_view text) {
  return absl::AsciiStrToLower(std::string(text));
}

std::size_t hash_of(std::string_view title) {
  return std::hash<std::string>()(folded(title));
}

}  // namespace

TitleIndex::TitleIndex(const StringList& titles) : titles_(titles) {
  for (NodeIndex node = 0; node < titles.size(); ++node) {
    if (!titles[node].empty()) hashed_.emplace_back(hash_of(titles[node]), node);
  }
  std::ranges::sort(hashed_);
}

std::vector<NodeIndex> TitleIndex::find(std::string_view title) const {
  std::vector<NodeIndex> nodes;
  const std::string lower = folded(title);
  const std::size_t hash = hash_of(title);
  for (auto entry = std::ranges::lower_bound(hashed_, std::pair(hash, NodeIndex{0}));
       entry != hashed_.end() && entry->first == hash; ++entry) {
    if (folded(titles_[entry->second]) == lower) nodes.push_back(entry->second);
  }
  const auto differs = [&](NodeIndex node) { return titles_[node] != title; };
  if (!std::ranges::all_of(nodes, differs)) std::erase_if(nodes, differs);
  return nodes;
}

}  // namespace amble
