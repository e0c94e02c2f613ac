#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace amble {

enum class TableKind : std::uint8_t { kEdges, kNodes };

/// What a column is for.
enum class Role : std::uint8_t { kNone, kSource, kTarget, kWeight, kRelation, kNode, kType, kText, kLabel };

/// Lower case, with one underscore between words: "from_node_id" for "FromNodeId" and "From node ID".
std::string plain_name(std::string_view name);

struct KnownName {
  Role role = Role::kNone;
  /// Among several columns of one role, the lowest wins. 0 is the role's own name.
  std::size_t rank = 0;
};

KnownName known_name(std::string_view name, TableKind kind);
std::string_view name_of(Role role);

/// Whether it is what pandas, R or a database calls its row numbers.
bool is_index_name(std::string_view name);

/// Whether two names are of the same thing, as "protein1" and "protein2" are, and "user" and "item" are not.
bool name_same_thing(std::string_view one, std::string_view other);

/// Whether the columns are an id and what is known of it, as in a node table or a file of vectors.
bool describe_nodes(std::span<const std::string> names);

/// The columns of the source and the target, if their names say so.
std::optional<std::pair<std::size_t, std::size_t>> named_ends(std::span<const std::string> names);

}  // namespace amble
