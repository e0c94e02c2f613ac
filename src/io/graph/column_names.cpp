#include "io/graph/column_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <vector>

namespace amble {
namespace {

// Lists of words, each between blanks. In a role's list the role's own name is first, then the likeliest.
constexpr std::array<std::string_view, 9> kRoleNames = {
    "",
    " source src from head start origin subject sender citing follower 源 起点 ",
    " target dst dest destination to tail end object receiver recipient cited followee followed trg tgt "
    "目标 终点 ",
    " weight weights edge_weight combined_score score rating count 权重 ",
    " relation relations rel relation_type relation_id relationship relationship_type edge_type link_type "
    "etype predicate interaction type 关系 ",
    " node node_id nodeid id vertex vertex_id node_name name 节点 ",
    " type node_type ntype 类型 ",
    " text title abstract description content summary bio keywords words 文本 ",
    " label labels class classes category categories group community 标签 "};
constexpr std::string_view kFillers = " id ids node nodes nodeid vertex name index idx ";
constexpr std::string_view kPositions = " 0 1 2 a b i j u v x y left right first second parent child ";

std::size_t position_in(std::string_view list, const std::string& word) {
  return word.empty() ? std::string_view::npos : list.find(" " + word + " ");
}

bool is_in(std::string_view list, const std::string& word) {
  return position_in(list, word) != std::string_view::npos;
}

std::string_view names_of(Role role) {
  return kRoleNames.at(static_cast<std::size_t>(role));
}

/// A name without the words that only say which end it is: "user" for "from_user_id" and "user2".
struct Stem {
  std::string text;
  KnownName end;
};

Stem stem_of(std::string_view name) {
  Stem stem;
  std::vector<std::string> words = absl::StrSplit(plain_name(name), '_', absl::SkipEmpty());
  std::erase_if(words, [&](const std::string& word) {
    for (const Role role : {Role::kSource, Role::kTarget}) {
      if (!is_in(names_of(role), word)) continue;
      stem.end = {role, position_in(names_of(role), word)};
      return true;
    }
    return is_in(kFillers, word) || is_in(kPositions, word);
  });
  stem.text = absl::StrJoin(words, "_");
  return stem;
}

}  // namespace

std::string plain_name(std::string_view name) {
  std::string plain;
  char before = ' ';
  for (const char character : name) {
    const auto in_word = [](char byte) { return absl::ascii_isalnum(byte) || !absl::ascii_isascii(byte); };
    const bool starts_word = !in_word(before) ||
                             absl::ascii_isdigit(before) != absl::ascii_isdigit(character) ||
                             (absl::ascii_islower(before) && absl::ascii_isupper(character));
    before = character;
    if (!in_word(character)) continue;
    if (starts_word && !plain.empty()) plain += '_';
    plain += absl::ascii_tolower(character);
  }
  return plain;
}

KnownName known_name(std::string_view name, TableKind kind) {
  constexpr std::array kEdgeRoles = {Role::kSource, Role::kTarget, Role::kWeight, Role::kRelation};
  constexpr std::array kNodeRoles = {Role::kNode, Role::kType, Role::kText, Role::kLabel};
  constexpr std::size_t kLongestName = 64;
  if (name.size() > kLongestName) return {};
  // "Weight (kg)" is a weight.
  const std::string plain = plain_name(name.substr(0, name.find_first_of("([", 1)));
  for (const Role role : kind == TableKind::kEdges ? kEdgeRoles : kNodeRoles) {
    if (is_in(names_of(role), plain)) return {role, position_in(names_of(role), plain)};
  }
  if (kind == TableKind::kNodes) return {};
  const Stem stem = stem_of(name);
  return stem.text.empty() ? KnownName{stem.end.role, stem.end.rank + 1} : KnownName{};
}

std::string_view name_of(Role role) {
  const std::string_view names = names_of(role);
  return names.empty() ? names : names.substr(1, names.find(' ', 1) - 1);
}

bool is_index_name(std::string_view name) {
  const std::string plain = plain_name(name);
  return plain.empty() || plain.starts_with("unnamed_") ||
         is_in(" index index_level_0 rowid row_id row_number edge_id link_id ", plain);
}

bool name_same_thing(std::string_view one, std::string_view other) {
  const Stem first = stem_of(one);
  const Stem second = stem_of(other);
  if (first.text == second.text) return true;
  // As in "genea" and "geneb", where nothing parts the words.
  const std::size_t last = first.text.size() - 1;
  return first.text.ends_with('a') && second.text == first.text.substr(0, last) + 'b';
}

bool describe_nodes(std::span<const std::string> names) {
  return names.size() >= 2 && is_in(" node node_id nodeid id ", plain_name(names[0])) &&
         is_in(" type label labels class text title abstract description d_0 ", plain_name(names[1])) &&
         !named_ends(names);
}

std::optional<std::pair<std::size_t, std::size_t>> named_ends(std::span<const std::string> names) {
  constexpr std::size_t kMaxColumns = 256;
  std::vector<Stem> stems;
  for (const std::string& name : names.first(std::min(names.size(), kMaxColumns)))
    stems.push_back(stem_of(name));
  // "source_user" and "target_user" are ends too, but "start_time" and "end_time" are not.
  const auto fits = [&](const Stem& stem, Role role, bool bare) {
    constexpr std::size_t kSureRanks = 12;
    return stem.end.role == role && (bare ? stem.text.empty() : stem.end.rank < kSureRanks) &&
           !is_in(" type label class date time year ", stem.text);
  };
  for (const bool bare : {true, false}) {
    std::optional<std::pair<std::size_t, std::size_t>> best;
    const auto rank = [&](std::pair<std::size_t, std::size_t> ends) {
      return stems[ends.first].end.rank + stems[ends.second].end.rank;
    };
    for (std::size_t source = 0; source < stems.size(); ++source) {
      if (!fits(stems[source], Role::kSource, bare)) continue;
      for (std::size_t target = 0; target < stems.size(); ++target) {
        if (!fits(stems[target], Role::kTarget, bare) || stems[source].text != stems[target].text) continue;
        if (!best || rank({source, target}) < rank(*best)) best = {source, target};
      }
    }
    if (best) return best;
  }
  return std::nullopt;
}

}  // namespace amble
