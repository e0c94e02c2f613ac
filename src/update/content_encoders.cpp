#include "update/content_encoders.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/sort_distinct.h"
#include "spectral/word_counts.h"

namespace amble {
namespace {

/// One column of features, as the examples have it.
struct RankedColumn {
  std::uint32_t index = 0;
  /// Those other than 0, in order.
  std::vector<float> values;
  std::size_t zeros = 0;

  float rank(float value) const {
    if (std::isnan(value)) return 0.5F;
    const auto [first, last] = std::equal_range(values.begin(), values.end(), value);
    const auto below = static_cast<std::size_t>(first - values.begin()) + (value > 0 ? zeros : 0);
    const auto up_to = static_cast<std::size_t>(last - values.begin()) + (value >= 0 ? zeros : 0);
    return static_cast<float>(below + up_to) / static_cast<float>(2 * (values.size() + zeros));
  }
};

std::vector<WordIndex> distinct(std::span<const WordIndex> text) {
  std::vector<WordIndex> words(text.begin(), text.end());
  sort_distinct(words);
  return words;
}

}  // namespace

ContentEncoder feature_encoder(const Features& features, std::span<const NodeIndex> examples) {
  std::map<std::uint32_t, std::vector<float>> found;
  for (const NodeIndex node : examples) {
    for (std::uint64_t at = features.offsets[node]; at < features.offsets[node + 1]; ++at)
      found[features.indices[at]].push_back(features.values[at]);
  }
  absl::flat_hash_map<std::uint32_t, RankedColumn> columns;
  for (auto& [column, values] : found) {
    const std::size_t zeros = examples.size() - values.size();
    std::erase_if(values, [](float value) { return std::isnan(value); });
    std::ranges::sort(values);
    if (values.size() < 2 || (zeros == 0 && values.front() == values.back())) continue;
    columns.emplace(column,
                    RankedColumn{static_cast<std::uint32_t>(columns.size()), std::move(values), zeros});
  }
  const std::size_t count = columns.size();
  return {count, [&features, columns = std::move(columns)](NodeIndex node) -> std::optional<SparseRow> {
            if (features.held[node] == 0 || columns.empty()) return std::nullopt;
            SparseRow row;
            for (std::uint64_t at = features.offsets[node]; at < features.offsets[node + 1]; ++at) {
              const auto entry = columns.find(features.indices[at]);
              if (entry == columns.end()) continue;
              // Less the rank of 0, so that a sparse row stays sparse.
              const RankedColumn& column = entry->second;
              row.push_back({column.index, column.rank(features.values[at]) - column.rank(0)});
            }
            return row;
          }};
}

ContentEncoder word_encoder(const Texts& texts, std::span<const NodeIndex> examples) {
  std::vector<NodeIndex> holders(texts.vocabulary.size());
  for (const NodeIndex node : examples) {
    for (const WordIndex word : distinct(texts.of(node))) ++holders[word];
  }
  absl::flat_hash_map<WordIndex, SparseEntry> entries;
  for (WordIndex word = 0; word < holders.size(); ++word) {
    if (holders[word] < 2) continue;
    const double rarity = inverse_document_frequency(static_cast<double>(examples.size()), holders[word]);
    entries.emplace(
        word, SparseEntry{static_cast<std::uint32_t>(entries.size()), static_cast<float>(std::sqrt(rarity))});
  }
  const std::size_t count = entries.size();
  return {count, [&texts, entries = std::move(entries)](NodeIndex node) -> std::optional<SparseRow> {
            SparseRow row;
            float square = 0;
            for (const WordIndex word : distinct(texts.of(node))) {
              const auto entry = entries.find(word);
              if (entry == entries.end()) continue;
              row.push_back(entry->second);
              square += row.back().value * row.back().value;
            }
            if (square == 0) return std::nullopt;
            for (SparseEntry& entry : row) entry.value /= std::sqrt(square);
            return row;
          }};
}

}  // namespace amble
