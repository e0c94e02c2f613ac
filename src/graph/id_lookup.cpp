#include "graph/id_lookup.h"

#include <absl/hash/hash.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "amble/error.h"
#include "base/shown.h"
#include "graph/id_index.h"
#include "graph/names.h"

namespace amble {
namespace {

char lower(char letter) {
  return absl::ascii_tolower(static_cast<unsigned char>(letter));
}

bool same_but_for_case(std::string_view first, std::string_view second) {
  return std::ranges::equal(first, second, {}, lower, lower);
}

/// The edits, in bytes and without regard to case, that lead from one text to others.
class EditDistance {
 public:
  explicit EditDistance(std::string_view from) : from_(from), row_(from.size() + 1) {}

  /// Exact up to `limit`.
  std::size_t to(std::string_view text, std::size_t limit) {
    if (text.size() > from_.size() + limit || from_.size() > text.size() + limit) return limit + 1;
    std::iota(row_.begin(), row_.end(), 0);
    for (const char letter : text) {
      std::size_t diagonal = row_[0]++;
      for (std::size_t at = 1; at < row_.size(); ++at) {
        const std::size_t replaced = diagonal + (lower(letter) == lower(from_[at - 1]) ? 0 : 1);
        diagonal = row_[at];
        row_[at] = std::min({replaced, row_[at] + 1, row_[at - 1] + 1});
      }
      if (std::ranges::min(row_) > limit) return limit + 1;
    }
    return row_.back();
  }

 private:
  std::string_view from_;
  std::vector<std::size_t> row_;
};

/// As "user:17" is to "17", or "dog.n.01" to "dog". Scripts from U+3000 on, such as Chinese, need no mark.
bool is_qualified(std::string_view id, std::string_view typed) {
  if (typed.empty() || id.size() <= typed.size()) return false;
  const bool unspaced = static_cast<unsigned char>(typed.front()) >= 0xE3;
  const auto is_mark = [&](char letter) {
    return unspaced || letter == ' ' || absl::ascii_ispunct(static_cast<unsigned char>(letter));
  };
  const std::size_t rest = id.size() - typed.size();
  return (is_mark(id[typed.size()]) && same_but_for_case(id.substr(0, typed.size()), typed)) ||
         (is_mark(id[rest - 1]) && same_but_for_case(id.substr(rest), typed));
}

std::size_t position_of_name(std::string_view typed, std::span<const std::string> names,
                             std::string_view kind) {
  const auto resembles = [&](const std::string& name) {
    return same_but_for_case(composed(name), composed(typed));
  };
  auto found = std::ranges::find(names, typed);
  if (found == names.end() && std::ranges::count_if(names, resembles) == 1) {
    found = std::ranges::find_if(names, resembles);
  }
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  if (names.empty()) {
    throw InputError(
        fmt::format("there is no {0} {1}: this network has no {0}s, and of the files of vectors "
                    "only .amble keeps them",
                    kind, shown(typed)));
  }
  throw InputError(fmt::format("there is no {0} {1}. The {0}s are: {2}", kind, shown(typed), listed(names)));
}

}  // namespace

NodeIndex position_in(const StringList& ids, std::string_view wanted) {
  for (NodeIndex node = 0; node < ids.size(); ++node) {
    // Ids tend to start alike, so the last letter tells soonest.
    const std::string_view id = ids[node];
    if (id.size() == wanted.size() && (id.empty() || id.back() == wanted.back()) && id == wanted) return node;
  }
  return kNoNode;
}

std::vector<NodeIndex> positions_in(const StringList& ids, const StringList& wanted) {
  if (wanted.size() == 1) return {position_in(ids, wanted[0])};
  IdIndex index;
  std::vector<NodeIndex> positions = index.add_all(wanted);
  std::vector<NodeIndex> nodes(index.size(), kNoNode);
  // Most ids are not wanted, and one bit tells so sooner than the index.
  constexpr std::size_t kBitsPerId = 32;
  std::vector<bool> likely(std::bit_ceil(kBitsPerId * index.size()));
  const auto bit_of = [&](std::string_view id) { return absl::HashOf(id) & (likely.size() - 1); };
  for (std::size_t at = 0; at < wanted.size(); ++at) likely[bit_of(wanted[at])] = true;
  for (NodeIndex node = 0; node < ids.size(); ++node) {
    if (!likely[bit_of(ids[node])]) continue;
    if (const NodeIndex found = index.find(ids[node]); found != kNoNode) nodes[found] = node;
  }
  for (NodeIndex& position : positions) position = nodes[position];
  return positions;
}

std::string suggestions_for(std::string_view typed, const StringList& ids) {
  constexpr std::size_t kMostSuggestions = 3;
  std::size_t fewest = std::min<std::size_t>((typed.size() + 1) / 2, 2);
  EditDistance distance(typed);
  std::vector<std::string> closest;
  for (std::size_t node = 0; node < ids.size(); ++node) {
    const std::size_t edits = is_qualified(ids[node], typed) ? 0 : distance.to(ids[node], fewest);
    if (edits < fewest) {
      fewest = edits;
      closest.clear();
    }
    if (edits == fewest && closest.size() < kMostSuggestions) closest.push_back(shown(ids[node]));
  }
  return closest.empty() ? "" : fmt::format(" Did you mean {}?", fmt::join(closest, " or "));
}

std::optional<TypeIndex> type_named(const Graph& graph, const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  return position_of_name(*name, graph.type_names, "node type");
}

std::optional<RelationIndex> relation_named(const Graph& graph, const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  std::vector<std::string> names(graph.relations.size());
  std::ranges::transform(graph.relations, names.begin(), &Relation::name);
  return position_of_name(*name, names, "relation");
}

}  // namespace amble
