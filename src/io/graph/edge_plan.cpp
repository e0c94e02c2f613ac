// Two columns are the ends only if no other reading is plausible: they are named as ends, or they are all
// that is left once the others are set aside. Without a header their place names them, unless their values
// say otherwise. A column that changes what the rows mean is used, or the table is refused.
#include "io/graph/edge_plan.h"

#include <algorithm>

#include "base/compose.h"
#include "io/graph/edge_columns.h"
#include "io/graph/edge_ends.h"

namespace amble {
namespace {

/// "(0.5, 2]", as pandas and R write the bin that a number fell into.
bool is_interval(std::string_view cell) {
  return (cell.starts_with('(') && cell.ends_with(']')) || (cell.starts_with('[') && cell.ends_with(')'));
}

/// Values that are all different are names, and no relations.
bool are_names(const ColumnProfile& held) {
  constexpr std::size_t kFewestNames = 4;
  return held.unique() && held.filled >= kFewestNames;
}

/// What the comments of SNAP's and KONECT's files declare.
struct Declared {
  bool directed = false;
  bool bipartite = false;
  /// KONECT's columns are always the ends, a weight and a time.
  bool konect = false;
};

Declared declared_in(const Layout& layout) {
  if (layout.comments.empty()) return {};
  const std::string first = plain_name(layout.comments.front());
  const bool konect = layout.comments.front().starts_with('%') && std::ranges::count(first, '_') == 1 &&
                      (first.starts_with("sym_") || first.starts_with("asym_") || first.starts_with("bip_"));
  return {.directed = first.starts_with("directed_") || (konect && first.starts_with("asym_")),
          .bipartite = konect && first.starts_with("bip_"),
          .konect = konect};
}

class EdgePlanner {
 public:
  EdgePlanner(const TableSource& table, const ReadOptions& options, ReadReport& report)
      : table_(table),
        layout_(table.layout()),
        options_(options),
        report_(report),
        columns_(table, options.half_life.has_value()),
        declared_(declared_in(layout_)),
        ends_given_(columns_.find(Role::kSource) && columns_.find(Role::kTarget)) {}

  EdgePlan plan(std::string_view extra_column) && {
    if (!extra_column.empty()) plan_.extra = columns_.column_called(extra_column);
    if (plan_.extra && columns_.is_free(*plan_.extra)) columns_.assign(*plan_.extra, Role::kIgnored);
    if (!options_.columns && options_.header != false) refuse_node_table();
    plan_.directed = declared_.directed;
    plan_.bipartite = declared_.bipartite;
    settle_given_label();
    if (!columns_.listed_by_user()) layout_.has_names() ? assign_by_names() : assign_by_place();
    if (options_.half_life) assign_time();
    plan_.source = *columns_.find(Role::kSource);
    plan_.target = *columns_.find(Role::kTarget);
    plan_.weight = columns_.find(Role::kWeight);
    plan_.relation = columns_.find(Role::kRelation);
    plan_.label = columns_.find(Role::kLabel);
    if (plan_.label) {
      report_.guesses.emplace_back(
          fmt::format("rows whose {} is 0 are not links", columns_.describe(*plan_.label)));
    }
    if (options_.min_weight && !plan_.weight) {
      throw error(compose("{} needs a column of weights; name it with {}", mention("min_weight"),
                          mention("columns")));
    }
    for (std::size_t side = 0; side < 2; ++side) {
      const std::string& name = columns_.name(side == 0 ? plan_.source : plan_.target);
      if (!is_numeric(name)) plan_.end_names.at(side) = type_name(name);
    }
    columns_.report_unused(report_.unused_columns);
    return std::move(plan_);
  }

 private:
  InputError error(const Message& problem) const { return table_.error(problem); }

  void refuse_node_table() const {
    // A node table's names are not known as a header of links.
    const auto& first =
        layout_.names.empty() && !layout_.sample.empty() ? layout_.sample[0].cells : layout_.names;
    if (!describe_nodes(first)) return;
    throw error(compose(
        "the columns {} and {} look like those of a node table or of vectors, not of links; give a node "
        "table as {}, or name the ends with {}",
        shown(first[0]), shown(first[1]), mention("nodes"), mention("columns")));
  }

  /// A column that the user lists as "label" and that holds more than 0 and 1 is read like any third one.
  void settle_given_label() {
    const std::optional<std::size_t> label = columns_.find(Role::kLabel);
    if (!label || !columns_.listed_by_user() || layout_.sample.empty() || columns_.profile(*label).yes_or_no)
      return;
    const Role role = columns_.profile(*label).numeric ? Role::kWeight : Role::kRelation;
    if (!columns_.find(role)) columns_.assign(*label, role);
  }

  /// Gives the role, unless a column has it, to the free column that fits, if there is just one.
  template <class Fits>
  void assign_if(Role role, Fits fits) {
    std::vector<std::size_t> columns = columns_.free_columns();
    const std::size_t missing_ends =
        (columns_.find(Role::kSource) ? 0 : 1) + (columns_.find(Role::kTarget) ? 0 : 1);
    if (columns_.find(role) || columns.size() <= missing_ends) return;
    std::erase_if(columns, [&](std::size_t column) { return !fits(column, columns_.profile(column)); });
    if (columns.size() != 1) return;
    columns_.assign(columns[0], role);
    if (role == Role::kLabel) return;
    report_.guesses.emplace_back(
        fmt::format("{} holds the {}s", columns_.describe(columns[0]), name_of(role)));
  }

  bool is_called_label(std::size_t column) const {
    return known_name(columns_.name(column), TableKind::kEdges).role == Role::kLabel;
  }

  void assign_by_names() {
    take_direction_column();
    columns_.assign_by_name(Role::kWeight);
    columns_.assign_by_name(Role::kRelation);
    assign_if(Role::kLabel, [&](std::size_t column, const ColumnProfile& held) {
      return is_called_label(column) && held.yes_or_no;
    });
    assign_if(Role::kWeight, [&](std::size_t column, const ColumnProfile& held) {
      // pandas calls a count 0, but also the first of 0 and 1.
      const bool numbered = columns_.name(column) == "0" && std::ranges::count(columns_.names(), "1") > 0;
      return columns_.suggests(column, Topic::kAmount) && held.numeric && !numbered &&
             !(column == 0 && held.whole() && held.unique());
    });
    const FoundEnds found = find_ends(columns_);
    refuse_lists(found.ends, found.named);
    if (!found.certain) throw unclear_ends(found);
    assign_ends(found.ends);
    if (!found.named) doubt_ends(found.ends);
    assign_if(Role::kRelation, [&](std::size_t column, const ColumnProfile& held) {
      if (held.filled == 0 || are_names(held)) return false;
      return columns_.suggests(column, Topic::kCategory) || (is_called_label(column) && !held.numeric);
    });
    refuse_signs(found.ends);
    if (!ends_given_) refuse_unexplained(found.ends);
  }

  void assign_time() {
    std::vector<std::size_t> open = columns_.free_columns();
    if (plan_.extra) open.push_back(*plan_.extra);
    std::vector<std::size_t> times = columns_.find_all(Role::kTime);
    if (times.empty()) times = columns_.times_among(open);
    if (times.size() != 1 && plan_.extra) times = {*plan_.extra};
    if (times.size() != 1) {
      throw error(
          compose("{} needs a column of times, and {}; {}. Name it with {}", mention("half_life"),
                  times.empty() ? "none looks like one" : "several look like one", columns_.listing(),
                  mention("columns", times.empty() ? "time=NAME" : fmt::format("time={}", times[0] + 1))));
    }
    if (plan_.extra.value_or(times[0]) != times[0]) {
      throw error(compose("{} would go by {}, and the split by {}; choose one with {}", mention("half_life"),
                          columns_.describe(times[0]), columns_.describe(*plan_.extra),
                          mention("columns", "time=NAME")));
    }
    columns_.assign(times[0], Role::kTime);
    plan_.extra = times[0];
    plan_.time_name =
        columns_.name(times[0]).empty() ? std::to_string(times[0] + 1) : columns_.name(times[0]);
  }

  void assign_ends(Ends ends) {
    columns_.assign(ends.source, Role::kSource);
    columns_.assign(ends.target, Role::kTarget);
  }

  /// Gephi's column "Type" says Directed or Undirected.
  void take_direction_column() {
    for (const std::size_t column : columns_.free_columns()) {
      std::set<std::string> values;
      for (const std::string_view value : columns_.profile(column).values) values.insert(plain_name(value));
      if (values.empty() || values.size() != values.count("directed") + values.count("undirected")) continue;
      if (values.size() == 2 && !options_.directed) throw error(mixed_directions());
      plan_.directed = values.contains("directed");
      columns_.assign(column, Role::kIgnored);
    }
  }

  /// For ends that nothing names as such.
  void doubt_ends(Ends ends) {
    report_.guesses.emplace_back(fmt::format("links run from {} to {}", columns_.describe(ends.source),
                                             columns_.describe(ends.target)));
    for (std::size_t side = 0; side < 2; ++side) {
      const std::size_t column = side == 0 ? ends.source : ends.target;
      if (!columns_.profile(column).unique() ||
          (layout_.width == 2 && !columns_.suggests(column, Topic::kId)))
        continue;
      plan_.key_problems.at(side) = compose(
          "{} is different in every row, so it looks like their key and not like an end; {}. If it is an "
          "end, give {}",
          columns_.describe(column), columns_.listing(), columns_.option(ends));
    }
  }

  /// Where both ends look like lists, they are ids of several parts, such as a grid's "(0, 1)". A few
  /// odd values do not outweigh the name of an end.
  void refuse_lists(Ends ends, bool named) const {
    constexpr std::size_t kFewestValues = 10;
    const bool at_source = columns_.profile(ends.source).holds_lists();
    if (at_source == columns_.profile(ends.target).holds_lists()) return;
    const std::size_t lists = at_source ? ends.source : ends.target;
    if (named && columns_.profile(lists).distinct() < kFewestValues) return;
    const std::string column = columns_.describe(lists);
    if (!ends_given_) {
      throw error(
          compose("{} holds lists; {}. Write a row for each item, as pandas' explode() does, or, if "
                  "each cell is one id, give {}",
                  column, columns_.listing(), columns_.option(ends)));
    }
    report_.guesses.emplace_back(fmt::format("each cell of {} is one id, and not a list", column));
  }

  InputError unclear_ends(const FoundEnds& found) {
    if (found.ends.source == found.ends.target) {
      return error(
          compose("a link needs a source and a target, and there are not two columns for them; {}. Check "
                  "the file, or give {} or {}",
                  columns_.listing(), mention("delimiter"), mention("columns")));
    }
    assign_ends(found.ends);
    const auto [role, column] = unexplained_column(found.ends);
    return error(compose("it is not clear which columns are the ends; {}. Name them, for example with {}",
                         columns_.listing(), columns_.option(found.ends, role, column)));
  }

  /// A sign, or a label with other numbers than 0 and 1, may make a row the opposite of a link.
  void refuse_signs(Ends ends) const {
    for (const std::size_t column : columns_.free_columns()) {
      const ColumnProfile& held = columns_.profile(column);
      const bool plus_or_minus = held.whole() && held.range.least == -1 && held.range.most == 1 &&
                                 !ends_given_ && !is_incidental(column, ends);
      const bool is_sign = plus_or_minus || (columns_.suggests(column, Topic::kSign) && held.filled > 0);
      if (!is_sign && !(is_called_label(column) && held.numeric && !held.unique())) continue;
      const Message positive_only =
          held.numeric ? compose(", keep the positive rows with {} {}",
                                 columns_.option(ends, Role::kWeight, column), mention("min_weight", 0))
                       : Message();
      throw error(
          compose("{} may change what the rows mean; make each of its values a relation with {}{}, or read "
                  "the ends alone with {}",
                  columns_.describe(column), columns_.option(ends, Role::kRelation, column), positive_only,
                  columns_.option_for_ends_only(ends)));
    }
  }

  /// Whether the column tells of an end, a time, a number's bin or the row's origin, and so not of what the
  /// link is.
  bool is_incidental(std::size_t column, Ends ends) const {
    const std::string& name = columns_.name(column);
    const auto describes = [&](std::size_t end) {
      const std::string stem = stem_of(columns_.name(end));
      return (!stem.empty() && bare_name(name).starts_with(stem + "_")) ||
             is_display_name(name, columns_.name(end));
    };
    const bool of_an_end = describes(ends.source) || describes(ends.target) ||
                           (names_one_of_two(name) && !stem_of(name).empty() &&
                            !name_same_thing(name, columns_.name(ends.source)));
    return of_an_end || std::ranges::all_of(columns_.profile(column).values, is_interval) ||
           columns_.is_time(column) || columns_.profile(column).times() ||
           std::ranges::any_of(std::array{Topic::kId, Topic::kRowKey, Topic::kNote, Topic::kMetadata},
                               [&](Topic topic) { return columns_.suggests(column, topic); });
  }

  /// A free column of yes and no, or the only one of numbers or of a few words, and the role that it would
  /// have; else kNone.
  std::pair<Role, std::size_t> unexplained_column(Ends ends) const {
    constexpr std::size_t kFewRows = 12;
    std::vector<std::size_t> flags;
    std::vector<std::size_t> numbers;
    std::vector<std::size_t> words;
    for (const std::size_t column : columns_.free_columns()) {
      const ColumnProfile& held = columns_.profile(column);
      if (held.filled == 0 || is_incidental(column, ends)) continue;
      const bool repeats = held.filled < kFewRows ? !held.unique() : held.repeats();
      const bool between_ends = column == ends.source + 1 && column + 1 == ends.target;
      if (between_ends && !held.fractions() && (held.numeric || !are_names(held)) &&
          !columns_.find(Role::kRelation))
        return {Role::kRelation, column};
      if (held.yes_or_no) flags.push_back(column);
      if (held.numeric) numbers.push_back(column);
      if (!held.numeric && !held.yes_or_no && repeats) words.push_back(column);
    }
    if (columns_.find(Role::kLabel)) flags.clear();
    std::vector<std::pair<Role, std::size_t>> found;
    found.reserve(flags.size() + 2);
    for (const std::size_t column : flags) found.emplace_back(Role::kLabel, column);
    if (numbers.size() == 1 && !columns_.find(Role::kWeight)) found.emplace_back(Role::kWeight, numbers[0]);
    if (words.size() == 1 && !columns_.find(Role::kRelation)) found.emplace_back(Role::kRelation, words[0]);
    const auto varied = std::ranges::find_if(
        found, [&](const auto& one) { return columns_.profile(one.second).distinct() > 1; });
    if (varied != found.end()) return *varied;
    return found.empty() ? std::pair(Role::kNone, std::size_t{0}) : found.front();
  }

  void refuse_unexplained(Ends ends) {
    const auto [role, column] = unexplained_column(ends);
    if (role == Role::kNone) return;
    const std::string_view meaning = role == Role::kLabel    ? "say which rows are links"
                                     : role == Role::kWeight ? "hold the weights"
                                                             : "hold the relations";
    Message problem = compose("{} may {}; use it with {}, or leave it out with {}", columns_.describe(column),
                              meaning, columns_.option(ends, role, column), columns_.option(ends));
    const ColumnProfile& held = columns_.profile(column);
    if (held.distinct() > 1) throw error(problem);
    plan_.constant = {column, std::string(*held.values.begin()), std::move(problem)};
  }

  void assign_by_place() {
    if (!options_.columns && !declared_.konect) refuse_other_order(columns_);
    const std::vector<std::size_t> free = columns_.free_columns();
    auto next = free.begin();
    for (const Role role : {Role::kSource, Role::kTarget}) {
      if (columns_.find(role)) continue;
      if (next == free.end()) throw unclear_ends({.ends = {0, 0}});
      columns_.assign(*next++, role);
    }
    refuse_lists({*columns_.find(Role::kSource), *columns_.find(Role::kTarget)}, false);
    const std::size_t third = *columns_.find(Role::kTarget) + 1;
    if (options_.half_life && columns_.times_among(columns_.free_columns()) == std::vector{third}) return;
    if (third < layout_.width && columns_.is_free(third) && !columns_.find(Role::kWeight))
      take_weights(third);
  }

  void take_weights(std::size_t column) {
    const std::set<std::string_view>& values = columns_.profile(column).values;
    if (std::ranges::any_of(values, is_attribute_dictionary)) {
      columns_.assign(column, Role::kWeight);
      report_.guesses.emplace_back(
          "of NetworkX's attributes only 'weight' is used, and is 1 where it is missing");
    } else if (std::ranges::any_of(values, is_numeric)) {
      columns_.assign(column, Role::kWeight);
      report_.guesses.emplace_back(fmt::format("{} holds the weights", columns_.describe(column)));
      plan_.weight_in_doubt = !declared_.konect;
      plan_.may_be_ratings = !declared_.konect && !options_.bipartite &&
                             columns_.profile(*columns_.find(Role::kSource)).whole() &&
                             columns_.profile(*columns_.find(Role::kTarget)).whole();
      plan_.has_times = column + 1 < layout_.width && columns_.profile(column + 1).times();
    }
  }

  const TableSource& table_;
  const Layout& layout_;
  const ReadOptions& options_;
  ReadReport& report_;
  EdgeColumns columns_;
  Declared declared_;
  bool ends_given_;
  EdgePlan plan_;
};

}  // namespace

EdgePlan plan_edges(const TableSource& table, const ReadOptions& options, std::string_view extra_column,
                    ReadReport& report) {
  return EdgePlanner(table, options, report).plan(extra_column);
}

Message mixed_directions() {
  return compose("some links are directed and some not; choose with {} or {}", mention("directed", true),
                 mention("directed", false));
}

}  // namespace amble
