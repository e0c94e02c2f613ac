#include "io/graph/layout.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include "io/graph/column_profile.h"
#include "io/graph/dialect.h"
#include "io/graph/header.h"

namespace amble {
namespace {

constexpr std::size_t kMaxTitleRows = 12;

std::size_t filled_cells(const SampleRow& row) {
  return row.cells.size() - static_cast<std::size_t>(std::ranges::count(row.cells, ""));
}

class LayoutFinder {
 public:
  LayoutFinder(Piece head, TableOptions given, std::string_view file_name)
      : options_(std::move(given)), file_name_(file_name) {
    const TableOptions& options = options_;
    layout_.dialect =
        options.delimiter ? Dialect{*options.delimiter} : guess_dialect(head.text, options.comments != false);
    layout_.has_comments = options.comments;
    for (Piece rest = head; !rest.text.empty(); head = rest) {
      const std::string_view line = take_line(rest);
      if (is_marked(line) && options.comments != false) {
        layout_.comments.emplace_back(line);
        last_comment_ = {line, head.line};
      } else if (!line.empty() && !(line.starts_with("sep=") && line.size() <= 5)) {
        break;
      }
    }
    layout_.first_line = head.line;
    rows_ = take_sample(head, layout_.dialect, options.comments != false);
    if (options.comments == true) std::erase_if(rows_, [](const SampleRow& row) { return row.marked; });
    layout_.width = usual_width(rows_);
  }

  Layout find() && {
    if (rows_.empty()) return std::move(layout_);
    take_counts();
    name_row_names();
    std::optional<std::size_t> header = options_.header == false ? std::nullopt : named_header();
    if (!header && !take_commented_header()) header = classify_first_row();
    if (header) {
      take_header(*header);
    } else {
      layout_.sample = std::move(rows_);
      layout_.first_line = layout_.sample.front().line;
      if (layout_.names.empty()) check_last_comment();
    }
    return std::move(layout_);
  }

 private:
  Sample below(std::size_t row) const { return Sample(rows_).subspan(row + 1); }
  RowKind classify(std::size_t row) const { return classify_row(rows_[row], below(row), options_); }
  bool gap_after(std::size_t row) const { return rows_[row + 1].line > rows_[row].line + 1; }

  bool is_misshapen(const SampleRow& row) const {
    if (layout_.dialect.delimiter == kBlanks) return row.cells.size() != layout_.width;
    return filled_cells(row) < std::min<std::size_t>(layout_.width, 2);
  }

  /// As in "12" or "6 12" above rows of three cells.
  void take_counts() {
    if (options_.kind != TableKind::kEdges || options_.header == true || rows_.size() < 2) return;
    if (rows_[0].cells.size() == layout_.width && (filled_cells(rows_[0]) > 1 || layout_.width == 1)) return;
    layout_.counts = counts_in(rows_[0]);
    if (layout_.counts.empty()) return;
    layout_.guesses.emplace_back(fmt::format("line {} of {} holds counts", rows_[0].line, file_name_));
    rows_.erase(rows_.begin());
  }

  /// R's write.table starts each row with a name of its own, and gives that column none in the header.
  void name_row_names() {
    if (options_.header == false || rows_.size() < 2) return;
    const std::size_t width = usual_width(below(0));
    if (rows_[0].marked || rows_[0].cells.size() + 1 != width || gap_after(0) ||
        all_empty(below(0), width - 1) || !ColumnProfile(below(0), 0).unique()) {
      return;
    }
    SampleRow header = rows_[0];
    header.cells.emplace(header.cells.begin());
    std::vector<SampleRow> cells_only(rows_.begin() + 1, rows_.end());
    for (SampleRow& row : cells_only) row.cells.erase(row.cells.begin());
    const RowKind kind =
        std::min(classify_row(header, below(0), options_), classify_row(rows_[0], cells_only, options_));
    // Words between blanks may as well be a title, and one word anywhere.
    const bool plausible =
        header.text.starts_with('"') ||
        (width > 2 && (layout_.dialect.delimiter != kBlanks || !is_numeric(rows_[1].cell(0))));
    const bool named = kind == RowKind::kNamedHeader && (width > 2 || options_.kind == TableKind::kNodes) &&
                       !has_own_names(header, TableKind::kNodes) && classify(1) != RowKind::kNamedHeader;
    if (!named &&
        !(plausible && (options_.header || kind == RowKind::kHeader) && classify(1) == RowKind::kData))
      return;
    rows_[0] = std::move(header);
    layout_.width = width;
    options_.header = true;
  }

  /// The first row of known names, unless data comes before it.
  std::optional<std::size_t> named_header() const {
    for (std::size_t row = 0; row < std::min(rows_.size(), kMaxTitleRows); ++row) {
      const SampleRow& candidate = rows_[row];
      if (candidate.marked) continue;
      const bool narrower = candidate.cells.size() < layout_.width && filled_cells(candidate) > 1;
      if (is_misshapen(candidate) && !(narrower && has_own_names(candidate, options_.kind))) continue;
      const RowKind kind = classify(row);
      // Below other rows, only the names that no data has are believed, or those after a gap.
      const bool believable = row == 0 || has_own_names(candidate, options_.kind) || gap_after(row - 1) ||
                              is_misshapen(rows_[row - 1]);
      if (kind == RowKind::kNamedHeader && believable) return row;
      if (candidate.cells.size() == layout_.width && recurs(candidate, below(row))) break;
    }
    return std::nullopt;
  }

  /// As SNAP writes it: "# FromNodeId ToNodeId".
  bool take_commented_header() {
    if (layout_.comments.empty() || options_.header == false) return false;
    const std::string_view text = last_comment_.text;
    for (const Dialect dialect : {layout_.dialect, Dialect{kBlanks}}) {
      const auto rows =
          take_sample({text.substr(std::min(text.find_first_not_of("#%"), text.size()))}, dialect);
      if (rows.empty() || rows[0].cells.size() != layout_.width) continue;
      const bool certain =
          options_.kind == TableKind::kNodes || !named_ends(rows[0].cells).empty() || text[1] != ' ';
      if (!certain || classify_row(rows[0], rows_, options_) != RowKind::kNamedHeader) continue;
      layout_.names = rows[0].cells;
      return true;
    }
    return false;
  }

  std::size_t count_titles() const {
    std::size_t titles = 0;
    for (std::size_t row = 0; row + 1 < std::min(rows_.size(), kMaxTitleRows); ++row) {
      const SampleRow& title = rows_[row];
      if (std::ranges::all_of(title.cells, is_numeric) || recurs(title, below(row))) break;
      const RowKind next = classify(row + 1);
      const bool apart = next == RowKind::kHeader || next == RowKind::kNamedHeader || options_.header == true;
      const bool sentence = title.text.find(' ') != std::string::npos && options_.kind == TableKind::kEdges &&
                            layout_.dialect.delimiter != kBlanks;
      const bool above_numbers = !is_numeric(title.cell(0)) && all_numeric(below(row), 0);
      if (is_misshapen(title) ? apart || sentence || above_numbers || gap_after(row)
                              : apart && ((gap_after(row) && classify(row) == RowKind::kInDoubt) ||
                                          (sentence && !options_.header))) {
        titles = row + 1;
      } else if (!is_misshapen(title)) {
        break;
      }
    }
    return titles;
  }

  void drop_titles(std::size_t count) {
    if (count == 0) return;
    layout_.guesses.emplace_back(
        fmt::format("the lines above line {} of {} are a title", rows_[count].line, file_name_));
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  /// 0 if the first row after any titles is a header.
  std::optional<std::size_t> classify_first_row() {
    drop_titles(count_titles());
    layout_.width = usual_width(rows_);
    const RowKind kind = classify(0);
    const bool is_header =
        options_.header.value_or(kind == RowKind::kHeader || kind == RowKind::kNamedHeader);
    if (!options_.header) {
      layout_.header_in_doubt = kind == RowKind::kInDoubt;
      layout_.guesses.emplace_back(is_header
                                       ? fmt::format("line {} of {} is a header", rows_[0].line, file_name_)
                                       : fmt::format("{} has no header", file_name_));
    }
    return is_header ? std::optional<std::size_t>(0) : std::nullopt;
  }

  void take_header(std::size_t row) {
    drop_titles(row);
    const SampleRow& header = rows_.front();
    layout_.names = header.cells;
    layout_.first_line = header.line + count_lines(header.text) + 1;
    layout_.sample.assign(rows_.begin() + 1, rows_.end());
    std::erase_if(layout_.sample, [&](const SampleRow& other) { return other.cells == header.cells; });
    layout_.width = layout_.names.size();
    layout_.has_comments = options_.comments.value_or(false);
  }

  /// "#ai,ml" above "ml,nlp" may be the first link; "# links" is a comment.
  void check_last_comment() const {
    const std::string_view text = last_comment_.text;
    if (options_.comments || text.size() < 2 || absl::ascii_isblank(text[1]) || text[1] == text[0]) return;
    for (const SampleRow& row : take_sample(last_comment_, layout_.dialect)) {
      refuse_if_like_data({{row.cells.begin(), row.cells.end()}, row.text, row.line}, layout_, file_name_);
    }
  }

  TableOptions options_;
  std::string_view file_name_;
  Layout layout_;
  std::vector<SampleRow> rows_;
  Piece last_comment_;
};

}  // namespace

Message TableOptions::mention(std::string_view name, OptionValue value) const {
  return amble::mention(fmt::format("{}{}", kind == TableKind::kNodes ? "node_" : "", name),
                        std::move(value));
}

bool Layout::has_names() const {
  const std::size_t first = !names.empty() && suggests(names[0], Topic::kIndex) ? 1 : 0;
  for (std::size_t column = first; column < names.size(); ++column) {
    if (names[column] != std::to_string(column - first)) return true;
  }
  return false;
}

std::vector<std::uint64_t> counts_in(const SampleRow& row) {
  constexpr std::size_t kMaxCounts = 3;
  std::vector<std::uint64_t> counts;
  for (const absl::string_view word : absl::StrSplit(row.text, absl::ByAnyChar(" \t,;"), absl::SkipEmpty())) {
    if (counts.size() == kMaxCounts || !absl::SimpleAtoi(word, &counts.emplace_back())) return {};
  }
  return counts;
}

Layout find_layout(Piece head, const TableOptions& options, std::string_view file_name) {
  return LayoutFinder(head, options, file_name).find();
}

void refuse_if_like_data(const Row& row, const Layout& layout, std::string_view file_name) {
  if (row.cells.size() != layout.width) return;
  for (std::size_t column = 1; column < layout.width; ++column) {
    if (!is_numeric(row.cells[column]) && all_numeric(layout.sample, column)) return;
  }
  throw comment_in_doubt(file_name, row);
}

}  // namespace amble
