#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "amble/wording.h"
#include "flags.h"
#include "printing.h"

namespace amble::cli {
namespace {

using Cells = std::vector<std::string>;

struct ToCell {
  std::string operator()(const OptionValue& value) const {
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.4f}", *number);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
    return value.index() == 0 ? "-" : printable(to_text(value));
  }
  std::string operator()(const std::vector<std::uint64_t>& counts) const {
    return fmt::to_string(fmt::join(counts, ", "));
  }
  std::string operator()(const std::vector<Message>& messages) const {
    return printable(with_flags(joined(messages, "; ")));
  }
  std::string operator()(const auto& nested) const { return to_json(nested); }
};

/// Columns on a terminal, as fmt counts them when it pads.
std::size_t display_width(const std::string& text) {
  const std::size_t padding = fmt::formatted_size("{:<{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

std::string aligned(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], display_width(cells[i]));
  }
  std::string text;
  for (const Cells& cells : lines) {
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) text += fmt::format("{:<{}}  ", cells[i], widths[i]);
    text += cells.back() + '\n';
  }
  return text;
}

}  // namespace

std::string to_lines(const Record& record) {
  std::vector<Cells> lines;
  std::string tables;
  for (const Field& field : record) {
    if (const auto* rows = std::get_if<std::vector<Record>>(&field.value)) {
      tables += '\n' + to_table(*rows);
    } else {
      lines.push_back({field.name, std::visit(ToCell{}, field.value)});
    }
  }
  return aligned(lines) + tables;
}

std::string to_table(const std::vector<Record>& rows) {
  if (rows.empty()) return {};
  std::vector<Cells> lines(1);
  for (const Field& field : rows.front()) lines.front().push_back(field.name);
  for (const Record& row : rows) {
    Cells& cells = lines.emplace_back();
    for (const Field& field : row) cells.push_back(std::visit(ToCell{}, field.value));
  }
  return aligned(lines);
}

}  // namespace amble::cli
