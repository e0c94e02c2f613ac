#include "eval/row_split.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "amble/error.h"
#include "base/reported_loop.h"
#include "eval/pairs.h"
#include "io/graph/times.h"

namespace amble {
namespace {

bool is_dropped(const EdgeRows& rows, std::size_t row) {
  return !rows.weights.empty() && rows.weights[row] == 0;
}

/// Whether no node is both a source and a target, as in a table of users and items.
bool has_two_sides(const EdgeRows& rows) {
  std::vector<bool> is_source(rows.ids.size());
  for (const NodeIndex source : rows.sources) is_source[source] = true;
  return std::ranges::none_of(rows.targets, [&](NodeIndex target) { return is_source[target]; });
}

struct Division {
  PairSet held;
  /// For each row; empty in a split by chance.
  std::vector<double> times;
  double cut = 0;

  bool is_late(std::size_t row) const { return !times.empty() && times[row] >= cut; }
};

/// A pair's time is that of its first row. Pairs of the same time stay together.
Division divide_by_time(const Graph& graph, const EdgeRows& rows, std::span<const Link> links,
                        const SplitOptions& options) {
  Division division{.times = parse_times(rows.extra, *options.time).values};
  absl::flat_hash_map<Pair, double> first_times;
  for (const Pair pair : linked_pairs(graph, options.relation))
    first_times[pair] = std::numeric_limits<double>::max();
  for (std::size_t row = 0; row < links.size(); ++row) {
    const auto found = first_times.find(pair_of(links[row].source, links[row].target));
    if (found == first_times.end() || is_dropped(rows, row)) continue;
    found->second = std::min(found->second, division.times[row]);
  }
  std::vector<double> sorted;
  sorted.reserve(first_times.size());
  for (const auto& timed : first_times) sorted.push_back(timed.second);
  std::ranges::sort(sorted);
  const auto wanted = static_cast<std::ptrdiff_t>(wanted_pairs(sorted.size(), options.test_share));
  const auto cut = std::upper_bound(sorted.end() - wanted, sorted.end(), sorted.front());
  if (cut == sorted.end())
    throw InputError("every pair is first linked at the same time, so " + mention("time") +
                     " cannot cut them");
  division.cut = *cut;
  for (const auto& [pair, time] : first_times) {
    if (time >= division.cut) division.held.insert(pair);
  }
  return division;
}

}  // namespace

RowSplit split_rows(const Graph& graph, const EdgeRows& rows, const SplitOptions& options,
                    const Control& control) {
  announce("splitting", control);
  const std::vector<Link> links = links_in(graph, rows);
  const Division division = options.time ? divide_by_time(graph, rows, links, options)
                                         : Division{hold_out_at_random(graph, options, control)};
  const bool two_sides = graph.relations.empty() && has_two_sides(rows);
  RowSplit parts;
  std::vector<bool> usable(graph.node_count());
  absl::flat_hash_set<std::tuple<Pair, RelationIndex, bool>> listed;
  std::size_t late = 0;
  for (std::size_t row = 0; row < links.size(); ++row) {
    if (is_dropped(rows, row)) continue;
    const Link& link = links[row];
    const Pair pair = pair_of(link.source, link.target);
    if (division.held.contains(pair)) {
      if (listed.emplace(pair, link.relation, graph.directed && link.source < link.target).second) {
        parts.test.push_back(link);
      }
    } else if (division.is_late(row)) {
      ++late;
    } else {
      parts.train_rows.push_back(row);
      usable[link.target] = true;
      if (!two_sides) usable[link.source] = true;
    }
  }
  if (late > 0) {
    control.note(
        fmt::format("{} rows from after the cut are in no file, as they add no new pair to predict.", late));
  }
  parts.negatives = draw_non_links(graph, parts.test, usable, options.seed, control);
  return parts;
}

}  // namespace amble
