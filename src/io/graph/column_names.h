#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the name of a column says about it. A declared type, as in "rating:float", is ignored throughout.

namespace amble {

enum class TableKind : std::uint8_t { kEdges, kNodes };

/// What a column is for. The label of a link says whether it is one. kIgnored has served some other purpose.
enum class Role : std::uint8_t {
  kNone,
  kSource,
  kTarget,
  kWeight,
  kRelation,
  kNode,
  kType,
  kText,
  kLabel,
  kTime,
  kIgnored
};

/// Lower case, with one underscore between words: "from_node_id" for "FromNodeId" and "From node ID".
std::string plain_name(std::string_view name);
/// plain_name() without a type or a unit: "rating" for "rating:float", "weight" for "Weight (kg)".
std::string bare_name(std::string_view name);
/// The node type that a column of ids stands for: "user_id" for "user_id:token", "Book" for ":END_ID(Book)".
std::string type_name(std::string_view name);
/// The name without the words that only say which end it is, or that it is an id: "user" for "from_user_id"
/// and "user2", and nothing for "source".
std::string stem_of(std::string_view name);

struct KnownName {
  Role role = Role::kNone;
  /// Among several columns of one role, the lowest wins.
  std::size_t rank = 0;
};

KnownName known_name(std::string_view name, TableKind kind);
std::string_view name_of(Role role);

/// What a name suggests, short of a role.
enum class Topic : std::uint8_t {
  /// "value", "Freq", pandas' "0": a weight, if it holds numbers.
  kAmount,
  /// "kind", "event": a relation, unless it is an end.
  kCategory,
  /// "modularity_class": a label.
  kClass,
  /// "user", "product".
  kEntity,
  /// "user_id", "zip_code".
  kId,
  /// What pandas, R or a database calls its row numbers.
  kIndex,
  /// "comment", "description".
  kNote,
  /// "evidence", "color": where a row came from or how it is drawn.
  kMetadata,
  /// "record_id", "uuid".
  kRowKey,
  kSign,
  kTime,
};

bool suggests(std::string_view name, Topic topic);

/// Whether it is any name that is known here, and so likelier a column's than a node's.
bool is_column_name(std::string_view name, TableKind kind);

/// Whether two names are of the same thing, as "protein1" and "protein2" are, and "user" and "item" are not.
bool name_same_thing(std::string_view one, std::string_view other);
/// Whether the name says which of two it is, as "gene_a", "parent" and "source_type" do.
bool names_one_of_two(std::string_view name);
/// Whether `name` is what "movie_title" is to the column `of`, "movieId".
bool is_display_name(std::string_view name, std::string_view of);

/// Whether the columns are an id and what is known of it, as in a node table or a file of vectors.
bool describe_nodes(std::span<const std::string> names);

struct Ends {
  std::size_t source = 0;
  std::size_t target = 1;
};

/// The pairs of columns that are named as the ends of a link, the likeliest first: source and target,
/// from_user and to_user. Plain pairs hide qualified ones, and each qualifier gives one pair.
std::vector<Ends> named_ends(std::span<const std::string> names);

}  // namespace amble
