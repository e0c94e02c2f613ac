#include "search/nearest.h"

#include <algorithm>

#include "base/reported_loop.h"
#include "base/threads.h"
#include "search/inverted_file.h"

namespace amble {
namespace {

using Queries = std::span<const std::size_t>;

/// As many as keep their vectors in the second-level cache.
constexpr std::size_t kQueriesPerScan = 256;
/// Enough that each list of the index is read once for many queries.
constexpr std::size_t kQueriesPerProbe = 4096;
/// Building the index costs as much as a few thousand scans, and below this size scans take seconds in all.
constexpr std::size_t kFewestQueriesToIndex = 8192;
constexpr std::size_t kFewestCandidatesToIndex = 32768;

void in_steps(Queries queries, std::size_t step, const Control& control,
              absl::FunctionRef<void(Queries)> work) {
  in_reported_steps({"searching", "nodes", 0, queries.size()}, step, control,
                    [&](std::size_t begin, std::size_t end) { work(queries.subspan(begin, end - begin)); });
}

/// Returns the queries for which the probed lists held too few candidates.
std::vector<std::size_t> search_index(const Search& search, Queries queries, const Control& control,
                                      OnResult found) {
  announce("indexing", control);
  const InvertedFile index(search, queries, control);
  std::vector<std::uint8_t> answered(search.queries.size());
  const auto take_if_whole = [&](std::size_t query, std::vector<Neighbour> nearest) {
    if (nearest.size() < search.k) return;
    answered[query] = 1;
    found(query, std::move(nearest));
  };
  in_steps(queries, 4 * worker_count() * kQueriesPerProbe, control, [&](Queries some) {
    parallel_blocks(some.size(), kQueriesPerProbe, [&](std::size_t begin, std::size_t end) {
      index.probe(some.subspan(begin, end - begin), take_if_whole);
    });
  });
  std::vector<std::size_t> rest(queries.begin(), queries.end());
  std::erase_if(rest, [&](std::size_t query) { return answered[query] != 0; });
  return rest;
}

/// For enough queries that each thread can have passes of its own, over candidates that are rounded once.
void search_in_passes(Search search, Queries queries, const Control& control, OnResult found) {
  std::optional<Panels> own;
  if (search.panels == nullptr) {
    search.panels =
        &own.emplace(Panels::of(search.vectors, {search.candidates.begin(), search.candidates.end()}));
  }
  in_steps(queries, 8 * worker_count() * kQueriesPerScan, control, [&](Queries some) {
    parallel_blocks(some.size(), kQueriesPerScan, [&](std::size_t begin, std::size_t end) {
      scan_panels(search, some.subspan(begin, end - begin), control, found);
    });
  });
}

}  // namespace

void find_nearest(const Search& search, std::optional<bool> exact, const Control& control, OnResult found) {
  std::vector<std::size_t> queries;
  for (std::size_t query = 0; query < search.queries.size(); ++query) {
    if (!is_zero({search.queries[query], search.vectors.columns()})) queries.push_back(query);
  }
  const bool small =
      queries.size() < kFewestQueriesToIndex || search.candidates.size() < kFewestCandidatesToIndex;
  if (!exact.value_or(small) && !queries.empty() && search.k < search.candidates.size()) {
    queries = search_index(search, queries, control, found);
  }
  if (queries.size() >= 2 * worker_count() * kQueriesPerScan) {
    search_in_passes(search, queries, control, found);
    return;
  }
  in_steps(queries, kQueriesPerScan, control,
           [&](Queries some) { scan_candidates(search, some, control, found); });
}

}  // namespace amble
