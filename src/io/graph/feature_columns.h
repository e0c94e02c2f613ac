#pragma once

#include <exception>
#include <span>
#include <string>
#include <vector>

#include "graph/features.h"
#include "graph/id_index.h"
#include "io/graph/weights.h"

namespace amble {

/// Collects columns of one table, or of several with the same names, and makes them features. A column holds
/// numbers if most of its cells do, and else categories.
class FeatureColumns {
 public:
  /// The cells of one column. Each row has a number, which is NaN for a gap and for a word.
  struct Cells {
    std::vector<double> numbers;
    std::vector<std::size_t> word_rows;
    StringList words;
  };
  using Parsed = std::vector<Cells>;

  /// In a change to `known`, each column holds what it holds there.
  FeatureColumns(std::vector<std::string> names, const Graph* known);

  const std::vector<std::string>& names() const { return names_; }
  /// Comes before the rows of each table, which must outlive them. `columns` has a position for each name.
  void start(const TableSource& table, std::span<const std::size_t> columns, const ReadOptions& options);
  /// Of a batch that ends with these columns. Safe from several threads.
  Parsed parse(const Batch& batch) const;
  /// Whether half or more of the row's numbers are the sums of those above them. It comes before commit().
  bool holds_sums(const Parsed& parsed, std::size_t row) const;
  /// `nodes` has one for each row, or is empty if the table has no ids. A row of kNoNode is left out.
  void commit(const Parsed& parsed, std::span<const std::uint64_t> places, std::span<const NodeIndex> nodes);
  /// Throws InputError for a column that is neither numbers nor categories.
  PlacedFeatures finish() &&;

 private:
  struct Collected {
    std::vector<double> numbers;
    IdIndex words;
    /// An index into `words` or kNoNode for each row, up to the last that has a word.
    std::vector<NodeIndex> codes;
    /// The error for the first word, in case the column holds numbers.
    std::exception_ptr stray_word;
  };

  void parse_cell(const Cell& cell, std::size_t column, std::size_t row, Cells& cells) const;
  /// Leaves a column of categories with a code for each row, and a column of numbers without words.
  void settle(std::size_t column);

  std::vector<std::string> names_;
  /// The columns of the known graph's features that hold numbers, and those that hold categories.
  IdIndex known_numbers_;
  IdIndex known_categories_;
  const TableSource* table_ = nullptr;
  /// The rows of the tables before that one.
  std::size_t earlier_rows_ = 0;
  std::vector<WeightParser> parsers_;
  std::vector<Collected> columns_;
  PlacedFeatures placed_;
};

}  // namespace amble
