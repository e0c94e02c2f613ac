#pragma once

#include <memory>
#include <optional>

#include "amble/error.h"
#include "io/graph/edge_columns.h"
#include "serve/id_table.h"

namespace amble {

/// The columns of a table of links to remove: the edge reader's rules, helped by what the model holds. As
/// there, a reading is taken only if no other is plausible.
class LinkColumns {
 public:
  /// The finder and the table must outlive this.
  LinkColumns(const NodeFinder& finder, const IdTable& table, const ReadOptions& options);

  /// The ends, if the option `columns` or the header says which they are.
  std::optional<Ends> named_ends() const;
  /// Throws unclear() if the table may list nodes, or other columns may be the ends.
  Ends only_plausible_ends();
  /// Throws InputError if a column may or may not hold relations.
  std::optional<std::size_t> relation_column(Ends ends) const;
  InputError unclear() const;

 private:
  Ends ends_without_header() const;
  bool holds_node(std::size_t column) const;
  bool holds_words(std::size_t column) const;
  bool are_mostly_links(Ends ends) const;
  bool may_be_row_key(std::size_t column, Ends ends) const;

  const NodeFinder& finder_;
  const IdTable& table_;
  std::unique_ptr<TableSource> source_;
  EdgeColumns columns_;
};

}  // namespace amble
