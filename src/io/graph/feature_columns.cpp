#include "io/graph/feature_columns.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/compose.h"
#include "graph/limits.h"
#include "graph/names.h"

namespace amble {
namespace {

constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

std::string_view trimmed(std::string_view text) {
  const auto rest = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {rest.data(), rest.size()};
}

}  // namespace

FeatureColumns::FeatureColumns(std::vector<std::string> names, const Graph* known)
    : names_(std::move(names)), columns_(names_.size()) {
  // In the features, = parts a column's name from a category.
  for (std::string& name : names_) std::ranges::replace(name, '=', ':');
  if (known == nullptr) return;
  for (const Features& features : known->features) {
    for (std::size_t column = 0; column < features.columns.size(); ++column) {
      const std::string_view name = table_column(features.columns[column]);
      (name == features.columns[column] ? known_numbers_ : known_categories_).add(column_key(name));
    }
  }
}

void FeatureColumns::start(const TableSource& table, std::span<const std::size_t> columns,
                           const ReadOptions& options) {
  table_ = &table;
  earlier_rows_ = columns_[0].numbers.size();
  if (placed_.name.empty()) placed_.name = table.name();
  parsers_.clear();
  for (const std::size_t column : columns) parsers_.emplace_back(table.layout(), column, options.decimal);
}

void FeatureColumns::parse_cell(const Cell& cell, std::size_t column, std::size_t row, Cells& cells) const {
  double number = kGap;
  if (const auto* given = std::get_if<std::string_view>(&cell)) {
    const std::string_view text = trimmed(*given);
    if (is_missing_number(text)) return;
    const std::optional<double> parsed = parsers_[column].parse_if_number(text, "the value");
    number = parsed.value_or(kGap);
    if (!parsed) {
      cells.word_rows.push_back(row);
      cells.words.push_back(text);
    }
  } else if (cell.index() != 0) {
    number = parsers_[column].parse(cell);
  }
  if (std::abs(number) > std::numeric_limits<float>::max()) {
    throw InputError(
        fmt::format("the value of {} is infinite, or beyond 3.4e38; rescale it, or leave the cell empty",
                    shown(names_[column])));
  }
  cells.numbers[row] = number;
}

FeatureColumns::Parsed FeatureColumns::parse(const Batch& batch) const {
  Parsed parsed(names_.size(), {.numbers = std::vector(batch.size(), kGap)});
  const auto own = std::span(batch.columns).last(names_.size());
  table_->for_each_row(batch.places, [&](std::size_t row) {
    for (std::size_t column = 0; column < own.size(); ++column)
      parse_cell(own[column][row], column, row, parsed[column]);
  });
  return parsed;
}

bool FeatureColumns::holds_sums(const Parsed& parsed, std::size_t row) const {
  // Allows for the rounding of a spreadsheet's display.
  constexpr double kTolerance = 0.005;
  const auto sum_of = [](std::span<const double> numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0,
                           [](double sum, double number) { return std::isnan(number) ? sum : sum + number; });
  };
  std::size_t numbers = 0;
  std::size_t sums = 0;
  for (std::size_t column = 0; column < parsed.size(); ++column) {
    const double own = parsed[column].numbers[row];
    if (std::isnan(own) || own == 0) continue;
    const double sum = sum_of(std::span(columns_[column].numbers).subspan(earlier_rows_)) +
                       sum_of(std::span(parsed[column].numbers).first(row));
    ++numbers;
    sums += std::abs(own - sum) <= kTolerance * std::abs(sum) ? 1 : 0;
  }
  // The sum of one row is only its twin.
  return columns_[0].numbers.size() - earlier_rows_ + row > 1 && sums > 0 && 2 * sums >= numbers;
}

void FeatureColumns::commit(const Parsed& parsed, std::span<const std::uint64_t> places,
                            std::span<const NodeIndex> nodes) {
  placed_.nodes.insert(placed_.nodes.end(), nodes.begin(), nodes.end());
  for (std::size_t column = 0; column < parsed.size(); ++column) {
    const Cells& cells = parsed[column];
    Collected& all = columns_[column];
    if (!cells.words.empty() && !all.stray_word) {
      all.stray_word = std::make_exception_ptr(table_->error_at(
          places[cells.word_rows[0]],
          fmt::format(
              "{} holds numbers, and {} is none; write a number or leave the cell empty, or start each "
              "value with a letter if they are categories",
              shown(names_[column]), shown(cells.words[0]))));
    }
    for (std::size_t word = 0; word < cells.words.size(); ++word) {
      all.codes.resize(all.numbers.size() + cells.word_rows[word], kNoNode);
      all.codes.push_back(all.words.add(name_key(cells.words[word])));
    }
    all.numbers.insert(all.numbers.end(), cells.numbers.begin(), cells.numbers.end());
  }
}

void FeatureColumns::settle(std::size_t column) {
  constexpr std::size_t kFewestNames = 20;
  Collected& all = columns_[column];
  const auto numbers = static_cast<std::size_t>(
      std::ranges::count_if(all.numbers, [](double value) { return !std::isnan(value); }));
  const auto words = all.codes.size() - static_cast<std::size_t>(std::ranges::count(all.codes, kNoNode));
  const std::string name = column_key(names_[column]);
  if (known_categories_.find(name) == kNoNode) {
    if (words == 0) return;
    if (numbers >= words || known_numbers_.find(name) != kNoNode) std::rethrow_exception(all.stray_word);
    if (words >= kFewestNames && 10 * all.words.size() > 9 * words) {
      throw InputError(
          fmt::format("{}: {} holds values such as {}, which are no numbers and too seldom alike to be "
                      "categories; write them as plain numbers, or leave the column out",
                      placed_.name, shown(names_[column]), shown(all.words.ids()[0])));
    }
  }
  all.codes.resize(all.numbers.size(), kNoNode);
  for (std::size_t row = 0; row < all.numbers.size(); ++row) {
    if (!std::isnan(all.numbers[row])) all.codes[row] = all.words.add(fmt::to_string(all.numbers[row]));
  }
}

PlacedFeatures FeatureColumns::finish() && {
  Features& rows = placed_.rows;
  std::vector<std::uint32_t> firsts;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    settle(column);
    firsts.push_back(static_cast<std::uint32_t>(rows.columns.size()));
    if (columns_[column].codes.empty()) rows.columns.push_back(names_[column]);
    for (const std::string& word : columns_[column].words.to_vector())
      rows.columns.push_back(category_column(names_[column], word));
    if (rows.columns.size() > kMaxFeatureColumns) {
      throw InputError(fmt::format("{}: its categories make more than {} columns; leave {} out", placed_.name,
                                   kMaxFeatureColumns, shown(names_[column])));
    }
  }
  for (std::size_t row = 0; row < columns_[0].numbers.size(); ++row) {
    if (!placed_.nodes.empty() && placed_.nodes[row] == kNoNode) continue;
    bool held = false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const Collected& all = columns_[column];
      if (all.codes.empty()) {
        add_entry(rows, firsts[column], static_cast<float>(all.numbers[row]));
        held |= !std::isnan(all.numbers[row]);
      } else if (all.codes[row] != kNoNode) {
        add_entry(rows, firsts[column] + all.codes[row], 1);
        held = true;
      }
    }
    end_row(rows, held);
  }
  std::erase(placed_.nodes, kNoNode);
  return std::move(placed_);
}

}  // namespace amble
