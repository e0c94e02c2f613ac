#pragma once

#include <span>
#include <vector>

#include "amble/queries.h"
#include "context.h"

namespace amble::cli {

/// Prints likely links: as one table at the end or, with --json, as they come. The arguments must outlive it.
class LinkPrinter {
 public:
  LinkPrinter(const Graph& graph, std::span<const Query> queries, const PredictOptions& options,
              const Context& context);

  /// Takes the answers to the queries from number `first` on.
  void add(std::size_t first, std::span<const std::vector<LikelyLink>> answers, bool note_empty);
  void finish();

 private:
  Record to_record(NodeIndex source, const LikelyLink& link) const;
  void flush_json();

  const Graph& graph_;
  std::span<const Query> queries_;
  const Context& context_;
  bool has_relations_;
  bool explained_;
  std::vector<Record> rows_;
  bool started_ = false;
};

}  // namespace amble::cli
