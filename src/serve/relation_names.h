#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>

#include "amble/queries.h"

namespace amble {

/// Reads what relation_name() writes, and remembers each name.
class RelationNames {
 public:
  explicit RelationNames(const Graph& graph) : graph_(graph) {}

  /// A query with the relation and its end, and no source; nothing for an unknown name.
  const std::optional<Query>& find(std::string_view name);

 private:
  const Graph& graph_;
  absl::flat_hash_map<std::string, std::optional<Query>> found_;
};

}  // namespace amble
