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
  for (const auto& [hash, node] :
       std::ranges::equal_range(hashed_, hash_of(title), {}, &std::pair<std::size_t, NodeIndex>::first)) {
    if (folded(titles_[node]) == lower) nodes.push_back(node);
  }
  const auto differs = [&](NodeIndex node) { return titles_[node] != title; };
  if (!std::ranges::all_of(nodes, differs)) std::erase_if(nodes, differs);
  return nodes;
}

}  // namespace amble
