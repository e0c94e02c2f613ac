#include "io/graph/column_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace amble {
namespace {

constexpr std::size_t kLongestName = 64;

// Each list holds words between blanks, the likeliest first.

/// The words for a source and for a target that go together. "source" beside "subject" and "object" is no
/// end.
constexpr std::array<std::array<std::string_view, 2>, 10> kEndWords = {{
    {" source src origin ", " target dst dest destination trg tgt "},
    {" from ", " to "},
    {" head ", " tail "},
    {" sender ", " receiver recipient "},
    {" subject ", " object "},
    {" citing ", " cited "},
    {" caller ", " callee "},
    {" follower ", " followee followed "},
    {" 源 起点 ", " 目标 终点 "},
    {" start ", " end "},
}};
constexpr std::string_view kFillers = " id ids node nodes nodeid vertex name index idx ";
constexpr std::string_view kPositions = " 0 1 2 3 a b i j u v x y left right first second parent child ";

struct RoleNames {
  TableKind kind;
  Role role;
  std::string_view names;
};

constexpr std::array<RoleNames, 7> kRoleNames = {{
    {TableKind::kEdges, Role::kWeight, " weight weights edge_weight combined_score score rating count 权重 "},
    // KGX has both, and keeps the source's own term in "relation".
    {TableKind::kEdges, Role::kRelation,
     " predicate relation relations rel relation_type relation_id relationship relationship_type edge_type "
     "link_type etype metaedge rel_type relation_name rel_id edge_type_id interaction interaction_type type "
     "关系 "},
    {TableKind::kEdges, Role::kLabel, " label labels edge_label "},
    {TableKind::kNodes, Role::kNode, " node node_id nodeid id vertex vertex_id node_name name 节点 "},
    {TableKind::kNodes, Role::kType, " type node_type ntype kind metanode 类型 "},
    {TableKind::kNodes, Role::kText,
     " text title abstract description content summary bio keywords words 文本 "},
    {TableKind::kNodes, Role::kLabel,
     " label labels class classes category categories group community 标签 "},
}};

constexpr std::string_view kEntities =
    " account actor address airport album app article artist author book brand business buyer category city "
    "class client club company compound concept country course customer device director disease doc doctor "
    "document domain drug employee entity event film friend game gene genre group hashtag host ingredient "
    "item "
    "job keyword listener location manager member movie order organization page paper pathway patient person "
    "place player playlist post product project protein query reader recipe repo restaurant reviewer school "
    "seller session shop skill sku song station store student supplier symptom tag teacher team term topic "
    "track url user vendor venue video viewer visitor word writer 用户 商品 物品 ";

std::size_t position_in(std::string_view list, const std::string& word) {
  return word.empty() ? std::string_view::npos : list.find(" " + word + " ");
}

bool is_in(std::string_view list, const std::string& word) {
  return position_in(list, word) != std::string_view::npos;
}

/// A name as Neo4j, Neptune and RecBole write it: "name:type(id space)".
struct TypedName {
  std::string_view name;
  std::string type;
  std::string_view id_space;
};

TypedName split_type(std::string_view name) {
  constexpr std::string_view kTypes =
      " id start_id end_id type label ignore int integer long float double boolean bool byte short char "
      "string "
      "date time datetime localdatetime token token_seq float_seq ";
  const std::size_t open = name.find('(');
  const std::size_t colon = name.substr(0, open).rfind(':');
  if (colon == std::string_view::npos) return {name};
  std::string type = absl::AsciiStrToLower(std::string(name.substr(colon + 1)));
  type.erase(std::min(type.find_first_of("([{"), type.size()));
  if (!is_in(kTypes, type)) return {name};
  const bool has_space = open != std::string_view::npos && type.ends_with("id");
  return {name.substr(0, colon), type,
          has_space ? name.substr(open + 1, name.find(')', open) - open - 1) : std::string_view()};
}

std::vector<std::string> words_of(std::string_view name) {
  return absl::StrSplit(bare_name(name), '_', absl::SkipEmpty());
}

/// A name, taken apart.
struct EndName {
  std::string stem;
  /// Without the word for the end: "user_id" for "from_user_id".
  std::string rest;
  Role role = Role::kNone;
  /// Its row of kEndWords.
  std::size_t family = 0;
  bool has_position = false;
};

EndName parse_end_name(std::string_view name) {
  EndName end;
  std::vector<std::string> words = words_of(name);
  std::erase_if(words, [&](const std::string& word) {
    for (std::size_t family = 0; family < kEndWords.size(); ++family) {
      const bool source = is_in(kEndWords.at(family)[0], word);
      if (!source && !is_in(kEndWords.at(family)[1], word)) continue;
      end.role = source ? Role::kSource : Role::kTarget;
      end.family = family;
      return true;
    }
    return false;
  });
  end.rest = absl::StrJoin(words, "_");
  end.has_position =
      std::erase_if(words, [](const std::string& word) { return is_in(kPositions, word); }) > 0;
  std::erase_if(words, [](const std::string& word) { return is_in(kFillers, word); });
  end.stem = absl::StrJoin(words, "_");
  return end;
}

/// "user" for "user_id" and "userid".
std::string without_id(std::string name) {
  if (name.ends_with("_id")) return name.erase(name.size() - 3);
  const std::string start = name.substr(0, name.size() - 2);
  return name.ends_with("id") && is_in(kEntities, start) ? start : name;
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

std::string bare_name(std::string_view name) {
  const TypedName typed = split_type(name);
  if (typed.type == "start_id" || typed.type == "end_id") return typed.type;
  if (typed.type == "id") return "node";
  // What Neo4j calls a node's label is its type.
  if (typed.type == "type" || typed.type == "label") return "type";
  return plain_name(typed.name.substr(0, typed.name.find_first_of("([", 1)));
}

std::string type_name(std::string_view name) {
  const TypedName typed = split_type(name);
  return std::string(typed.id_space.empty() ? typed.name : typed.id_space);
}

std::string stem_of(std::string_view name) {
  return without_id(parse_end_name(name).stem);
}

KnownName known_name(std::string_view name, TableKind kind) {
  if (name.size() > kLongestName) return {};
  const std::string bare = bare_name(name);
  for (const RoleNames& known : kRoleNames) {
    if (known.kind == kind && is_in(known.names, bare)) return {known.role, position_in(known.names, bare)};
  }
  if (kind == TableKind::kNodes) return {};
  const EndName end = parse_end_name(name);
  return end.stem.empty() ? KnownName{end.role, end.family} : KnownName{};
}

std::string_view name_of(Role role) {
  constexpr std::array kNames = {"",     "source", "target", "weight", "relation", "node",
                                 "type", "text",   "label",  "time",   ""};
  return kNames.at(static_cast<std::size_t>(role));
}

bool suggests(std::string_view name, Topic topic) {
  const std::string bare = bare_name(name);
  const std::string last = bare.substr(bare.rfind('_') + 1);
  switch (topic) {
    case Topic::kAmount:
      return is_in(
          " value values val freq frequency n counts cnt size amount quantity qty strength w wt ratings "
          "stars plays playcount play_count similarity 0 ",
          bare);
    case Topic::kCategory:
      return is_in(
          " kind event action behavior behaviour activity verb property event_type action_type "
          "behavior_type edge_kind type_id ",
          bare);
    case Topic::kClass:
      return is_in(" class label community cluster category group ", last);
    case Topic::kEntity: {
      const bool name_of_one = last == "name" && bare != last;
      const std::string thing = without_id(name_of_one ? bare.substr(0, bare.rfind('_')) : bare);
      return is_in(kEntities, thing) ||
             (thing.ends_with('s') && is_in(kEntities, thing.substr(0, thing.size() - 1)));
    }
    case Topic::kId:
      return is_in(" id ids uid uuid pmid key code ", last) || without_id(bare) != bare;
    case Topic::kIndex:
      return bare.empty() || bare.starts_with("unnamed_") ||
             is_in(" index index_level_0 rowid row_id row_number edge_id link_id ", bare);
    case Topic::kNote:
      return is_in(" comment comments note notes remark remarks description text summary abstract ", last);
    case Topic::kMetadata:
      return is_in(
          " source sources provenance database db dataset evidence method reference url color colour style "
          "title ",
          last);
    case Topic::kRowKey:
      return is_in(
          " id uuid guid key no nr idx row record record_id edge_key event_id interaction_id log_id ", bare);
    case Topic::kSign:
      return is_in(" sign polarity sentiment ", last);
    case Topic::kTime:
      return is_in(
                 " time timestamp timestamps ts tstamp datetime date unixtime epoch year month week day hour "
                 "at "
                 "created updated when 时间 日期 ",
                 last) ||
             bare.starts_with("timestamp_") || bare.starts_with("date_") || bare == "time_stamp";
  }
  return false;
}

bool is_column_name(std::string_view name, TableKind kind) {
  constexpr std::array kTopics = {Topic::kAmount, Topic::kCategory, Topic::kEntity, Topic::kId,
                                  Topic::kNote,   Topic::kSign,     Topic::kTime};
  if (name.size() < 2 || name.size() > kLongestName) return false;
  // "user7" is a node.
  if (std::ranges::any_of(name, absl::ascii_isdigit)) return false;
  return known_name(name, kind).role != Role::kNone || !split_type(name).type.empty() ||
         std::ranges::any_of(kTopics, [&](Topic topic) { return suggests(name, topic); });
}

bool name_same_thing(std::string_view one, std::string_view other) {
  const std::string first = stem_of(one);
  const std::string second = stem_of(other);
  // As in "genea" and "geneb", where nothing parts the words.
  return first == second || (first.ends_with('a') && second == first.substr(0, first.size() - 1) + 'b');
}

bool names_one_of_two(std::string_view name) {
  const EndName end = parse_end_name(name);
  return end.has_position || end.role != Role::kNone;
}

bool is_display_name(std::string_view name, std::string_view of) {
  const std::string thing = without_id(bare_name(of));
  const std::string bare = bare_name(name);
  return !thing.empty() && bare.starts_with(thing) &&
         is_in(" name title symbol label ", plain_name(bare.substr(thing.size())));
}

bool describe_nodes(std::span<const std::string> names) {
  return names.size() >= 2 && is_in(" node node_id nodeid id ", bare_name(names[0])) &&
         is_in(" type label labels class text title abstract description d_0 ", bare_name(names[1])) &&
         named_ends(names).empty();
}

std::vector<Ends> named_ends(std::span<const std::string> names) {
  constexpr std::size_t kMaxColumns = 256;
  std::vector<EndName> parsed;
  for (const std::string& name : names.first(std::min(names.size(), kMaxColumns))) {
    // "start_time" and "source_type" only describe an end.
    EndName end = parse_end_name(name);
    if (suggests(name, Topic::kTime) || is_in(" type label class ", end.stem)) end.role = Role::kNone;
    parsed.push_back(std::move(end));
  }
  // The best pair has words that go together, is spelt alike, is usual, is in order and is close together.
  const auto rank = [&](Ends ends) {
    const auto [left, right] = std::minmax(ends.source, ends.target);
    const EndName& source = parsed[ends.source];
    const EndName& target = parsed[ends.target];
    return std::tuple(source.family != target.family, source.rest != target.rest,
                      source.family + target.family, ends.source > ends.target, right - left, left);
  };
  std::map<std::string, Ends> best;
  for (std::size_t source = 0; source < parsed.size(); ++source) {
    for (std::size_t target = 0; target < parsed.size() && parsed[source].role == Role::kSource; ++target) {
      if (parsed[target].role != Role::kTarget || parsed[source].stem != parsed[target].stem) continue;
      Ends& kept = best.try_emplace(parsed[source].stem, Ends{source, target}).first->second;
      if (rank({source, target}) < rank(kept)) kept = {source, target};
    }
  }
  if (best.contains("")) return {best[""]};
  std::vector<Ends> pairs;
  for (const auto& [stem, ends] : best) pairs.push_back(ends);
  std::ranges::sort(pairs, {}, &Ends::source);
  return pairs;
}

}  // namespace amble
