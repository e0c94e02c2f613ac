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
  /// A view, which this must outlive.
  std::unique_ptr<TableSource> table(TableOptions options) const;

 private:
  struct Document;
  std::unique_ptr<Document> document_;
};

}  // namespace amble
