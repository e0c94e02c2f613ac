#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <vector>

#include "amble/search.h"

namespace amble {

class Panels;

/// For each query, the k allowed candidates of highest cosine.
struct Search {
  const Matrix& vectors;
  /// Rows of `vectors`, none of them zero.
  std::span<const NodeIndex> candidates;
  /// As wide as `vectors`, of any length. One that is zero is left out.
  std::span<const float* const> queries;
  std::size_t k;
  /// Called from several threads, and only for a candidate that scores well enough.
  absl::FunctionRef<bool(std::size_t query, NodeIndex candidate)> allows;
  /// If given, exact search reads these in place of the candidates.
  const Panels* panels = nullptr;
};

/// Takes a query's result, best first. Called from several threads, once for each query.
using OnResult = absl::FunctionRef<void(std::size_t query, std::vector<Neighbour> nearest)>;

/// Without `exact`, takes whichever way is quicker. For use inside with_threads().
void find_nearest(const Search& search, std::optional<bool> exact, const Control& control, OnResult found);

/// One pass for a few hundred of the queries, in which each thread takes a share of the candidates.
void scan_candidates(const Search& search, std::span<const std::size_t> queries, const Control& control,
                     OnResult found);

/// The same on the calling thread, for a search that has panels.
void scan_panels(const Search& search, std::span<const std::size_t> queries, const Control& control,
                 OnResult found);

}  // namespace amble
