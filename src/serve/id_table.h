#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/queries.h"
#include "io/graph/column_names.h"
#include "io/graph/sample.h"
#include "serve/relation_names.h"

namespace amble {

/// A list or table that names nodes of a model. A list of one column says too little about itself for the
/// readers of networks, so here the model's ids settle the delimiter, the header and the columns.
class IdTable {
 public:
  /// Reads all of it. The finder must outlive this.
  IdTable(const NodeFinder& finder, const Input& input, const ReadOptions& options, const Control& control);

  const std::string& name() const { return name_; }
  /// Of the rows below the header.
  std::size_t rows() const { return row_starts_.size() - 1 - first_row_; }
  std::size_t width() const { return header_.size(); }
  /// Empty past the row's end.
  std::string_view cell(std::size_t row, std::size_t column) const;
  /// Empty without a header.
  const std::string& header(std::size_t column) const { return header_[column]; }
  const std::vector<std::string>& headers() const { return header_; }
  bool has_header() const { return has_header_; }
  /// A few hundred rows from all over the table.
  std::vector<std::size_t> sampled_rows() const;

  /// The likeliest column of the ids at this end.
  std::size_t id_column(End end) const;
  /// The columns of sources and targets, if it is a table of pairs. Throws InputError if that is unclear.
  std::optional<Ends> pair_columns() const;
  /// The column that is called "relation" or the like, or else the first that holds a relation's name.
  std::optional<std::size_t> relation_column(std::size_t sources, RelationNames& names) const;
  bool is_named_as_ids(std::size_t column) const;
  /// The type of a column's bare ids: the one that its name says, or else `usual`.
  std::string_view type_in(std::size_t column, std::string_view usual) const;

 private:
  void read_file(const std::filesystem::path& path, const ReadOptions& options, const Control& control);
  void read_memory(const Table& table);
  void find_header(std::vector<SampleRow> sample, const Control& control);
  bool is_node(std::string_view cell) const;
  bool has_node(const SampleRow& row) const;
  bool is_header(const SampleRow& row, Sample below) const;
  /// Of the sampled rows, the share with a node in the column; 0 if its name says that it holds no ids.
  double share_of_nodes(std::size_t column) const;

  const NodeFinder& finder_;
  std::string name_;
  /// Row r has the cells from row_starts_[r] up to the next row's.
  StringList cells_;
  std::vector<std::size_t> row_starts_ = {0};
  std::size_t first_row_ = 0;
  std::vector<std::string> header_;
  bool has_header_ = false;
};

}  // namespace amble
