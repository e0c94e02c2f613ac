#pragma once

#include <memory>
#include <string>

#include "io/graph/table_source.h"

namespace amble {

/// A GraphML document as a node table and an edge table, with a column for each attribute.
class Graphml {
 public:
  /// Throws InputError unless `text` holds one graph.
  Graphml(std::string name, std::string text);
  Graphml(const Graphml&) = delete;
  Graphml& operator=(const Graphml&) = delete;
  ~Graphml();

  /// Whether its edges are directed; unset if some are and some not.
  std::optional<bool> directed() const;
  /// Makes the values of this column of the node table the ids that the edges have for their ends. Throws
  /// InputError unless each node has one of its own.
  void use_as_ids(std::size_t node_column);
  /// A view, which this must outlive.
  std::unique_ptr<TableSource> table(TableOptions options) const;

 private:
  struct Document;
  std::unique_ptr<Document> document_;
};

/// The encoding that the XML declaration at the start of a file names, if there is one.
std::optional<std::string> declared_encoding(std::string_view start);

}  // namespace amble
