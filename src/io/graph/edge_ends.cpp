#include "io/graph/edge_ends.h"

#include <algorithm>

#include "base/compose.h"

namespace amble {
namespace {

using Columns = std::vector<std::size_t>;

Columns other_than(Columns columns, Ends ends) {
  std::erase_if(columns, [&](std::size_t column) { return column == ends.source || column == ends.target; });
  return columns;
}

/// "start" and "end", or "from" and "to", may be a span of time or of a chromosome.
bool is_span(const EdgeColumns& columns, Ends ends) {
  const ColumnProfile& start = columns.profile(ends.source);
  const std::string name = bare_name(columns.name(ends.source));
  const bool opens_span = name.find("start") != std::string::npos || name.find("from") != std::string::npos;
  return name == "start" || start.dates ||
         (opens_span && ((start.times() && !start.repeats()) || (start.numeric && start.range.like_dates())));
}

/// Whether columns with the names of ends are likelier something else, given the `others` that may be ends.
bool are_misnamed(const EdgeColumns& columns, Ends ends, const Columns& others) {
  const ColumnProfile& source = columns.profile(ends.source);
  const ColumnProfile& target = columns.profile(ends.target);
  if (others.size() >= 2 && is_span(columns, ends)) return true;
  // In "drug,target,source" the source is where the row came from: a few values, which are unlike the
  // targets.
  if (source.filled == 0 || target.filled == 0 || source.overlaps(target) ||
      shape_of(*source.values.begin()) == shape_of(*target.values.begin())) {
    return false;
  }
  return std::ranges::any_of(others, [&](std::size_t other) {
    const ColumnProfile& held = columns.profile(other);
    if (other > std::max(ends.source, ends.target) || columns.suggests(other, Topic::kCategory)) return false;
    return ends.target < ends.source || (held.distinct() > source.distinct() && !held.times());
  });
}

/// The pairs like "gene_a" and "gene_b" among the columns, or none if three share a name, as Var1 to Var3 do.
std::vector<Ends> numbered_pairs(const EdgeColumns& columns, Columns open) {
  constexpr std::size_t kMaxCompared = 64;
  std::vector<Ends> pairs;
  if (open.size() > kMaxCompared) return pairs;
  std::erase_if(open, [&](std::size_t column) { return !names_one_of_two(columns.name(column)); });
  for (const std::size_t column : open) {
    Columns alike = open;
    std::erase_if(alike, [&](std::size_t other) {
      return !name_same_thing(columns.name(column), columns.name(other));
    });
    if (alike.size() > 2) return {};
    if (alike.size() == 2 && alike[0] == column) pairs.push_back({alike[0], alike[1]});
  }
  return pairs;
}

/// The two columns that look most like ids, in the table's order. Only advice depends on it.
Ends likeliest_ends(const EdgeColumns& columns, Columns open) {
  if (open.size() < 2) return {0, 0};
  std::size_t most_distinct = 0;
  for (const std::size_t column : open) {
    const ColumnProfile& held = columns.profile(column);
    if (!held.unique()) most_distinct = std::max(most_distinct, held.distinct());
  }
  const auto doubts = [&](std::size_t column) {
    const ColumnProfile& held = columns.profile(column);
    // Telephone numbers have as many digits as time stamps, but come again.
    const auto shares = [&](std::size_t other) {
      return other != column && held.overlaps(columns.profile(other));
    };
    const bool long_ids =
        held.times() && !held.dates && (held.repeats() || std::ranges::any_of(open, shares));
    const bool named = long_ids || columns.suggests(column, Topic::kId) ||
                       columns.suggests(column, Topic::kEntity) || names_one_of_two(columns.name(column));
    const bool incidental = columns.suggests(column, Topic::kCategory) ||
                            columns.suggests(column, Topic::kMetadata) ||
                            columns.suggests(column, Topic::kSign);
    const bool key = held.unique() && most_distinct > 0 && column == open.front();
    return (named ? 0 : 2) + (incidental ? 3 : 0) + (key ? 3 : 0) +
           (2 * held.distinct() <= most_distinct ? 1 : 0) +
           (held.yes_or_no || held.fractions() || (held.times() && !named) ? 4 : 0);
  };
  Columns ranked = open;
  std::ranges::stable_sort(ranked, {}, doubts);
  return {std::min(ranked[0], ranked[1]), std::max(ranked[0], ranked[1])};
}

/// The user named one end.
FoundEnds find_other_end(const EdgeColumns& columns, Role missing, std::size_t given, Columns open) {
  Columns named = open;
  std::erase_if(named, [&](std::size_t column) {
    return known_name(columns.name(column), TableKind::kEdges).role != missing;
  });
  if (!named.empty()) open = named;
  const std::size_t other = open.empty() ? given : open.front();
  return {missing == Role::kSource ? Ends{other, given} : Ends{given, other}, open.size() == 1, true};
}

/// The advice for rows of many lengths, or nothing if they only seem to have lost cells.
Message advice_on_ragged_rows(const EdgeColumns& columns) {
  std::set<std::size_t> widths;
  std::set<std::string_view> others;
  std::size_t cells = 0;
  std::size_t whole_numbers = 0;
  std::size_t numbers = 0;
  for (const SampleRow& row : columns.sample()) {
    if (row.marked) continue;
    widths.insert(row.cells.size() - static_cast<std::size_t>(std::ranges::count(row.cells, "")));
    for (const std::string& cell : row.cells) {
      if (cell.empty()) continue;
      if (&cell != row.cells.data() + 1) others.insert(cell);
      ++cells;
      numbers += is_numeric(cell) ? 1 : 0;
      whole_numbers += shape_of(cell) == "0" ? 1 : 0;
    }
  }
  const ColumnProfile second(columns.sample(), 1);
  const bool relations =
      !widths.contains(2) && !second.numeric && !second.unique() &&
      std::ranges::none_of(second.values, [&](std::string_view value) { return others.contains(value); });
  if (widths.size() >= 2 && relations && numbers == 0) {
    return compose("if each is a node, a relation and its targets, give {}", mention("format", "sif"));
  }
  if (widths.size() < 3 || (numbers > 0 && whole_numbers < cells)) return {};
  return compose(
      "if each is a node and its neighbours, give {}, and also {} if it is a user and that user's items",
      mention("format", "adjlist"), mention("bipartite", true));
}

/// Whether the second column has far fewer or far smaller values than the first and the third, as relations
/// do.
bool has_codes_in_middle(const ColumnProfile& first, const ColumnProfile& middle, const ColumnProfile& last) {
  constexpr std::size_t kFewestRows = 6;
  if (!first.whole() || !last.whole() || last.times()) return false;
  const auto narrower_than = [&](const ColumnProfile& other) {
    return 2 * middle.distinct() <= other.distinct() ||
           (middle.whole() && 4 * middle.range.most <= other.range.most &&
            middle.distinct() < other.distinct());
  };
  if (!middle.numeric)
    return narrower_than(last) || (last.overlaps(first) && middle.distinct() < last.distinct());
  return middle.filled >= kFewestRows && narrower_than(first) && narrower_than(last) &&
         (middle.distinct() > 1 || last.overlaps(first));
}

/// Whether the first column is different in every row, or rises if it is numeric, beside two that look alike.
bool starts_with_key(const EdgeColumns& columns, const Columns& free) {
  constexpr std::size_t kFewestValues = 4;
  const ColumnProfile& first = columns.profile(free[0]);
  const ColumnProfile& second = columns.profile(free[1]);
  const ColumnProfile& third = columns.profile(free[2]);
  const auto number = [&](const SampleRow& row) { return numeric_value(row.cell(free[0])).value_or(0); };
  if (!first.unique() || !std::ranges::is_sorted(columns.sample(), {}, number)) return false;
  if (first.whole() && !second.numeric && !third.numeric)
    return !third.dates && third.distinct() >= kFewestValues &&
           std::ranges::none_of(third.values, is_attribute_dictionary);
  return second.whole() && !second.unique() && third.whole() && !third.times() &&
         third.distinct() >= kFewestValues && 2 * third.distinct() >= second.distinct();
}

/// Whether the first column lists nodes once, and the second gives each an earlier one as its parent.
bool is_tree(const EdgeColumns& columns, const Columns& free) {
  const ColumnProfile& children = columns.profile(free[0]);
  return children.unique() && children.whole() && children.overlaps(columns.profile(free[1])) &&
         std::ranges::all_of(columns.sample(), [&](const SampleRow& row) {
           return row.marked || numeric_value(row.cell(free[1])) < numeric_value(row.cell(free[0]));
         });
}

}  // namespace

FoundEnds find_ends(const EdgeColumns& columns) {
  const std::optional<std::size_t> source = columns.find(Role::kSource);
  const std::optional<std::size_t> target = columns.find(Role::kTarget);
  if (source && target) return {{*source, *target}, true, true};
  const Columns open = columns.possible_ends();
  if (source) return find_other_end(columns, Role::kTarget, *source, open);
  if (target) return find_other_end(columns, Role::kSource, *target, open);

  std::vector<std::string> names(columns.names().size());
  for (const std::size_t column : columns.free_columns()) names[column] = columns.name(column);
  std::vector<Ends> named = named_ends(names);
  if (named.size() > 1)
    std::erase_if(named, [&](Ends ends) { return std::ranges::count(open, ends.source) == 0; });
  if (named.size() > 1) return {named[0]};
  if (named.size() == 1 && !are_misnamed(columns, named[0], other_than(open, named[0])))
    return {named[0], true, true};

  const std::vector<Ends> pairs = named.empty() ? numbered_pairs(columns, open) : std::vector<Ends>();
  if (!pairs.empty()) {
    // After other ids a pair only describes them, as in "station,bike,x,y".
    const bool leads = pairs[0].source == open[0] ||
                       (pairs[0].source == open[1] && columns.suggests(open[0], Topic::kRowKey));
    if (leads) return {pairs[0], pairs.size() == 1, true};
  }
  if (const Columns others = named.empty() ? Columns() : other_than(open, named[0]); others.size() >= 2) {
    if (is_span(columns, named[0])) return {likeliest_ends(columns, others)};
  }
  if (open.size() != 2) return {likeliest_ends(columns, open)};
  const auto role_of = [&](std::size_t column) {
    return known_name(columns.name(column), TableKind::kEdges).role;
  };
  const bool reversed = role_of(open[0]) == Role::kTarget && role_of(open[1]) == Role::kSource;
  // Large ids look like time stamps, but then both ends have them, or a name says that they are ids.
  const auto only_looks_like_time = [&](std::size_t column, std::size_t other) {
    return !columns.profile(column).times() || columns.profile(other).times() ||
           columns.suggests(column, Topic::kId) || columns.suggests(column, Topic::kEntity);
  };
  return {reversed ? Ends{open[1], open[0]} : Ends{open[0], open[1]},
          only_looks_like_time(open[0], open[1]) && only_looks_like_time(open[1], open[0])};
}

void refuse_other_order(const EdgeColumns& columns) {
  const auto refuse = [&](std::string_view problem, const Message& advice) {
    throw columns.table().error(
        compose("there is no header, and {}; {}. {}", problem, columns.listing(), advice));
  };
  if (const Message advice = advice_on_ragged_rows(columns); !advice.empty()) {
    throw columns.table().error(compose("the rows differ in length; mend them or, {}", advice));
  }
  const Columns free = columns.free_columns();
  if (free.size() < 2) return;
  const ColumnProfile& first = columns.profile(free[0]);
  const ColumnProfile& second = columns.profile(free[1]);
  const auto name_the_ends = [&](const Columns& open) {
    const Ends ends = likeliest_ends(columns, open);
    return ends.source == ends.target ? compose("Name the ends with {}", mention("columns"))
                                      : compose("Name the ends, for example with {}", columns.option(ends));
  };
  const bool stamps = free.size() > 2 && first.times() != second.times();
  if (first.dates || second.dates || stamps) {
    Columns open = free;
    std::erase_if(open, [&](std::size_t column) { return columns.profile(column).times(); });
    refuse("one of the first two columns holds times", name_the_ends(open));
  }
  if (free.size() == 2) return;
  const ColumnProfile& third = columns.profile(free[2]);
  const bool weights = third.filled == 0 || std::ranges::any_of(third.values, is_numeric) ||
                       std::ranges::any_of(third.values, is_attribute_dictionary);
  const bool tree = columns.profile(free[1]).whole() && is_tree(columns, free);
  if (!tree && starts_with_key(columns, free))
    refuse("the first column may number the rows", name_the_ends(free));
  if ((!tree && has_codes_in_middle(first, second, third)) || (!weights && !third.dates)) {
    // The likelier order comes first.
    const bool last = !weights && third.distinct() <= second.distinct() && !third.overlaps(first);
    const auto order = [&](std::size_t target, Role role, std::size_t other) {
      if (free[2] != 2) return columns.option({free[0], free[target]}, role, free[other]);
      return mention("columns",
                     target == 2 ? "source,relation,target" : fmt::format("source,target,{}", name_of(role)));
    };
    const std::array orders = {order(2, Role::kRelation, 1),
                               order(1, weights ? Role::kWeight : Role::kRelation, 2)};
    refuse("the second or the third column may hold relations",
           compose("Say which is which with {} or {}", orders.at(last ? 1 : 0), orders.at(last ? 0 : 1)));
  }
  const bool more_ids = std::ranges::any_of(std::span(free).subspan(3), [&](std::size_t column) {
    const ColumnProfile& held = columns.profile(column);
    return held.distinct() > 1 && !held.times() && !held.fractions() &&
           !(held.numeric && held.range.like_dates());
  });
  const bool measurements = third.fractions() && (first.fractions() != second.fractions() ||
                                                  (first.fractions() && free.size() > 3));
  if (more_ids || measurements) refuse("it is not clear which columns are the ends", name_the_ends(free));
}

}  // namespace amble
