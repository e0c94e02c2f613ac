#include "graph/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "amble/error.h"
#include "base/memory.h"
#include "base/shown.h"
#include "graph/limits.h"
#include "graph/names.h"

namespace amble {
namespace {

bool is_same_value(float one, float other) {
  return one == other || (std::isnan(one) && std::isnan(other));
}

template <class T>
std::span<const T> row_of(const Features& features, const Array<T>& entries, std::size_t row) {
  return {entries.data() + features.offsets[row], entries.data() + features.offsets[row + 1]};
}

void add_checked(FeatureMatrix& matrix, std::uint32_t column, float value) {
  if (std::isinf(value)) {
    throw InputError(fmt::format(
        "{}: the value at [{}, {}] is infinite, or beyond 3.4e38; rescale it, or write NaN for a gap",
        matrix.name, matrix.rows.held.size(), column));
  }
  add_entry(matrix.rows, column, value);
}

/// The entries' columns and values, grouped by row. `starts` gets where each row's begin.
std::vector<std::pair<std::uint32_t, float>> grouped_by_row(const std::string& name,
                                                            const SparseEntries& entries,
                                                            std::vector<std::uint64_t>& starts) {
  const std::size_t count = entries.values.size();
  if (entries.rows.size() != count || entries.columns.size() != count)
    throw InputError(fmt::format("{}: the entries' rows, columns and values must be equally many", name));
  starts.assign(entries.row_count + 1, 0);
  for (std::size_t at = 0; at < count; ++at) {
    if (static_cast<std::uint64_t>(entries.rows[at]) >= entries.row_count ||
        static_cast<std::uint64_t>(entries.columns[at]) >= entries.column_count) {
      throw InputError(fmt::format("{}: the entry at [{}, {}] is outside the shape ({}, {})", name,
                                   entries.rows[at], entries.columns[at], entries.row_count,
                                   entries.column_count));
    }
    ++starts[entries.rows[at]];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<std::uint32_t, float>> grouped(count);
  for (std::size_t at = count; at-- > 0;)
    grouped[--starts[entries.rows[at]]] = {static_cast<std::uint32_t>(entries.columns[at]),
                                           entries.values[at]};
  return grouped;
}

}  // namespace

bool Features::operator==(const Features& other) const {
  return columns == other.columns && held == other.held && offsets == other.offsets &&
         indices == other.indices && std::ranges::equal(values, other.values, is_same_value) &&
         text_model == other.text_model;
}

FeatureMatrix empty_matrix(std::string name, std::uint64_t columns) {
  if (columns == 0 || columns > kMaxFeatureColumns) {
    throw InputError(
        fmt::format("{}: has {} columns, and features have from 1 to {}", name, columns, kMaxFeatureColumns));
  }
  FeatureMatrix matrix{std::move(name)};
  for (std::uint64_t column = 0; column < columns; ++column)
    matrix.rows.columns.push_back(fmt::format_int(column).c_str());
  return matrix;
}

bool has_numbered_columns(const Features& features) {
  for (std::size_t column = 0; column < features.columns.size(); ++column) {
    if (features.columns[column] != fmt::format_int(column).c_str()) return false;
  }
  return true;
}

std::string category_column(std::string_view column, std::string_view category) {
  return fmt::format("{}={}", column, category);
}

std::string_view table_column(std::string_view column) {
  return column.substr(0, column.find('='));
}

std::string column_key(std::string_view name) {
  std::string key = name_key(name);
  std::ranges::replace(key, '=', ':');
  return key;
}

void end_row(Features& features, bool held) {
  const std::uint64_t start = features.offsets.back();
  const auto row = std::span(features.values).subspan(start);
  if (row.size() == features.columns.size() &&
      std::ranges::all_of(row, [](float value) { return std::isnan(value); }))
    held = false;
  if (!held) {
    features.indices.resize(start);
    features.values.resize(start);
  }
  features.held.push_back(held ? 1 : 0);
  features.offsets.push_back(features.values.size());
}

void add_dense_rows(FeatureMatrix& matrix, std::span<const float> values) {
  const std::size_t columns = matrix.rows.columns.size();
  for (std::size_t start = 0; start < values.size(); start += columns) {
    for (std::uint32_t column = 0; column < columns; ++column)
      add_checked(matrix, column, values[start + column]);
    end_row(matrix.rows, true);
  }
}

FeatureMatrix dense_features(std::string name, std::uint64_t columns, std::span<const float> values) {
  FeatureMatrix matrix = empty_matrix(std::move(name), columns);
  if (values.size() % columns != 0)
    throw InputError(
        fmt::format("{}: {} values do not fill rows of {}", matrix.name, values.size(), columns));
  const std::size_t entries = values.size() - static_cast<std::size_t>(std::ranges::count(values, 0.0F));
  require_memory(entries * kBytesPerEntry, matrix.name);
  matrix.rows.indices.reserve(entries);
  matrix.rows.values.reserve(entries);
  add_dense_rows(matrix, values);
  return matrix;
}

FeatureMatrix sparse_features(std::string name, const SparseEntries& entries) {
  FeatureMatrix matrix = empty_matrix(std::move(name), entries.column_count);
  if (entries.row_count > kMaxNodes)
    throw InputError(
        fmt::format("{}: has {} rows, and the limit is {}", matrix.name, entries.row_count, kMaxNodes));
  require_memory(2 * (entries.row_count * sizeof(std::uint64_t) + entries.values.size() * kBytesPerEntry),
                 matrix.name);
  std::vector<std::uint64_t> starts;
  auto grouped = grouped_by_row(matrix.name, entries, starts);
  matrix.rows.indices.reserve(grouped.size());
  matrix.rows.values.reserve(grouped.size());
  for (std::size_t row = 0; row < entries.row_count; ++row) {
    const auto own = std::span(grouped).subspan(starts[row], starts[row + 1] - starts[row]);
    const auto by_column = [](const auto& one, const auto& other) { return one.first < other.first; };
    if (!std::is_sorted(own.begin(), own.end(), by_column))
      std::stable_sort(own.begin(), own.end(), by_column);
    for (std::size_t at = 0; at < own.size();) {
      const std::uint32_t column = own[at].first;
      float sum = 0;
      for (; at < own.size() && own[at].first == column; ++at) sum += own[at].second;
      add_checked(matrix, column, sum);
    }
    end_row(matrix.rows, !own.empty());
  }
  return matrix;
}

bool is_same_row(const Features& one, std::size_t row, const Features& other, std::size_t other_row) {
  return one.held[row] == other.held[other_row] &&
         std::ranges::equal(row_of(one, one.indices, row), row_of(other, other.indices, other_row)) &&
         std::ranges::equal(row_of(one, one.values, row), row_of(other, other.values, other_row),
                            is_same_value);
}

void copy_row(const Features& from, std::size_t row, Features& to) {
  std::ranges::copy(row_of(from, from.indices, row), std::back_inserter(to.indices));
  std::ranges::copy(row_of(from, from.values, row), std::back_inserter(to.values));
  end_row(to, from.held[row] != 0);
}

Features by_node(PlacedFeatures placed, const StringList& ids) {
  Features& rows = placed.rows;
  if (std::ranges::adjacent_find(placed.nodes, std::greater_equal()) == placed.nodes.end() &&
      placed.nodes.size() == ids.size()) {
    return std::move(rows);
  }
  const std::size_t none = placed.nodes.size();
  std::vector<std::size_t> row_of_node(ids.size(), none);
  for (std::size_t row = 0; row < placed.nodes.size(); ++row) {
    if (rows.held[row] == 0) continue;
    std::size_t& known = row_of_node[placed.nodes[row]];
    if (known != none && !is_same_row(rows, known, rows, row)) {
      throw InputError(fmt::format("{}: the node {} has two rows of features that differ; keep one",
                                   placed.name, shown(ids[placed.nodes[row]])));
    }
    known = row;
  }
  Features features{.columns = rows.columns, .text_model = rows.text_model};
  features.indices.reserve(rows.indices.size());
  features.values.reserve(rows.values.size());
  for (const std::size_t row : row_of_node)
    row == none ? end_row(features, false) : copy_row(rows, row, features);
  return features;
}

}  // namespace amble
