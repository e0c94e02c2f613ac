#include <algorithm>
#include <vector>

#include "io/graph/column_names.h"
#include "io/graph/dialect.h"
#include "io/graph/sample.h"
#include "io/stream/rows.h"

namespace amble {
namespace {

constexpr std::size_t kHeaderRows = 12;

/// How well one delimiter explains the rows.
struct DelimiterFit {
  char delimiter = kNoDelimiter;
  std::vector<SampleRow> rows;
  std::size_t width = 0;
  /// Of the rows, those with the usual width.
  double share = 0;
  bool has_header = false;
};

bool names_columns(const SampleRow& row) {
  const auto known = std::ranges::count_if(row.cells, [](const std::string& cell) {
    return known_name(cell, TableKind::kNodes).role != Role::kNone;
  });
  return known >= 2 || !named_ends(row.cells).empty();
}

DelimiterFit fit_of(std::string_view head, char delimiter, bool may_have_comments) {
  DelimiterFit fit{delimiter};
  const std::size_t first = delimiter == kDoubleColon ? head.find("::") : head.find(delimiter);
  if (delimiter != kBlanks && first == std::string_view::npos) return fit;
  fit.rows = take_sample({head}, {delimiter}, may_have_comments);
  std::erase_if(fit.rows, [](const SampleRow& row) { return row.marked; });
  const std::size_t rows = fit.rows.size();
  // A comma inside NetworkX's dictionary parts no cells.
  std::erase_if(fit.rows, [](const SampleRow& row) {
    return row.cells.size() < 2 || row.cells[0].find(" {'") != std::string::npos;
  });
  if (fit.rows.empty()) return fit;
  fit.width = usual_width(fit.rows);
  const auto is_usual = [&](const SampleRow& row) { return row.cells.size() == fit.width; };
  fit.share = static_cast<double>(std::ranges::count_if(fit.rows, is_usual)) / static_cast<double>(rows);
  fit.has_header =
      std::ranges::any_of(Sample(fit.rows).first(std::min(fit.rows.size(), kHeaderRows)),
                          [&](const SampleRow& row) { return is_usual(row) && names_columns(row); });
  return fit;
}

/// Blanks, bars and colons also occur inside ids, so they must explain twice as many rows as a comma.
double prior_of(const DelimiterFit& fit) {
  if (fit.delimiter != kDoubleColon) return fit.delimiter == kBlanks ? 0.49 : fit.delimiter == '|' ? 0.48 : 1;
  // "1::Toy Story" is two cells, and "Gene::1" one.
  if (fit.has_header || all_numeric(fit.rows, 0)) return 0.99;
  return fit.width > 2 ? 0.485 : 0;
}

double score_of(const DelimiterFit& fit) {
  return (fit.share + (fit.has_header ? 1 : 0)) * prior_of(fit);
}

/// Whether the other delimiter is an accident: a tab among the blanks between numbers, or a decimal comma.
bool blanks_explain_more(const DelimiterFit& blanks, const DelimiterFit& other) {
  if (blanks.share < 1 || blanks.width < 3 || other.has_header) return false;
  if (blanks.width <= other.width && other.delimiter != ',') return false;
  return std::ranges::all_of(blanks.rows, [&](const SampleRow& row) {
    return std::ranges::all_of(row.cells, [&](const std::string& cell) {
      return is_numeric(cell) || (other.delimiter == ',' && cell.find(',') == std::string::npos);
    });
  });
}

}  // namespace

Dialect guess_dialect(std::string_view head, bool may_have_comments) {
  Piece rest{head};
  std::string_view first;
  while (!rest.text.empty() && (first.empty() || (may_have_comments && is_marked(first)))) {
    head = rest.text;
    first = take_line(rest);
  }
  if (first.starts_with("sep=") && first.size() <= 5) return {first.size() == 5 ? first.back() : '\t'};

  std::vector<DelimiterFit> fits;
  for (const char delimiter : {'\t', ';', ',', '|', kDoubleColon, kBlanks})
    fits.push_back(fit_of(head, delimiter, may_have_comments));
  const DelimiterFit& best = *std::ranges::max_element(fits, {}, score_of);
  const DelimiterFit& blanks = fits.back();
  const bool names_one_column = known_name(first, TableKind::kNodes).role == Role::kNode &&
                                !best.has_header && first.find_first_of("\t;,|") == std::string_view::npos;
  if (best.share == 0 || names_one_column) return {kNoDelimiter};
  const bool mixed_blanks = best.delimiter == '\t' && best.share < 1 && blanks.share == 1 &&
                            blanks.width == best.width && !best.has_header;
  return {mixed_blanks || blanks_explain_more(blanks, best) ? kBlanks : best.delimiter};
}

}  // namespace amble
