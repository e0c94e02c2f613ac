#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/features.h"

namespace amble {

inline constexpr std::size_t kBytesPerEntry = sizeof(std::uint32_t) + sizeof(float);

/// A matrix without rows, whose columns are called "0", "1" and so on. Throws InputError for too many.
FeatureMatrix empty_matrix(std::string name, std::uint64_t columns);
bool has_numbered_columns(const Features& features);

/// The name of a category's column: "colour=red".
std::string category_column(std::string_view column, std::string_view category);
/// The column of the user's table that a column came from: "colour" for "colour=red".
std::string_view table_column(std::string_view column);

/// The same for the spellings of a table's column that an update may use: "Age" and "age".
std::string column_key(std::string_view name);

/// Adds an entry, unless it is 0, to the row that end_row() will close.
inline void add_entry(Features& features, std::uint32_t column, float value) {
  if (value == 0) return;
  features.indices.push_back(column);
  features.values.push_back(value);
}
/// A row of nothing but gaps is not held either.
void end_row(Features& features, bool held);
/// Adds rows to a matrix. Throws InputError for an infinite value.
void add_dense_rows(FeatureMatrix& matrix, std::span<const float> values);

void copy_row(const Features& from, std::size_t row, Features& to);
bool is_same_row(const Features& one, std::size_t row, const Features& other, std::size_t other_row);

/// Rows of features, and the node of each.
struct PlacedFeatures {
  std::string name;
  Features rows;
  std::vector<NodeIndex> nodes;
};

/// With a row for each of `ids`. Throws InputError if a node has two rows that differ.
Features by_node(PlacedFeatures placed, const StringList& ids);

}  // namespace amble
