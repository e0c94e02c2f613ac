#include "io/graph/opened_input.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <array>
#include <utility>

namespace amble {

OpenedInput::OpenedInput(const Input& input, const ReadOptions& options, TableKind kind,
                         const Control& control)
    : input_(input), options_(options) {
  const auto* path = std::get_if<std::filesystem::path>(&input);
  if (path == nullptr) {
    name_ = name_of(std::get<Table>(input), kind);
    return;
  }
  name_ = rows_.emplace(TextSource(ByteSource(*path, control.cancelled), options.encoding)).name();
  format_ =
      format_of(*path, name_, rows_->start(), kind == TableKind::kEdges ? options.format : std::nullopt);
}

std::optional<char> OpenedInput::delimiter() const {
  constexpr std::array<std::pair<std::string_view, char>, 7> kSpelt = {{{"tab", '\t'},
                                                                        {"\\t", '\t'},
                                                                        {"comma", ','},
                                                                        {"semicolon", ';'},
                                                                        {"space", kBlanks},
                                                                        {"blanks", kBlanks},
                                                                        {"whitespace", kBlanks}}};
  if (!options_.delimiter) return std::nullopt;
  const std::string& given = *options_.delimiter;
  for (const auto& [word, delimiter] : kSpelt) {
    if (absl::AsciiStrToLower(given) == word) return delimiter;
  }
  if (given.size() == 1 && absl::ascii_isascii(given[0]) &&
      given.find_first_of("\"\r\n") == std::string::npos) {
    return given[0];
  }
  throw InputError(fmt::format(
      "--delimiter takes one ASCII character, tab, comma, semicolon or space, not {}", shown(given)));
}

const Graphml& OpenedInput::graphml() {
  if (!graphml_) graphml_.emplace(name_, rows_->take_rest());
  return *graphml_;
}

std::unique_ptr<TableSource> OpenedInput::table(TableKind kind, bool use_columns_option) {
  const bool edges = kind == TableKind::kEdges;
  TableOptions options{kind, edges ? options_.header : options_.node_header, delimiter(),
                       edges ? options_.columns : options_.node_columns, options_.comments};
  if (!use_columns_option) options.columns.reset();
  if (!rows_) return memory_table(std::get<Table>(input_), std::move(options));
  if (format_ == Format::kGraphml) return graphml().table(std::move(options));
  if (format_ == Format::kMatrixMarket || format_ == Format::kAdjacencyList) {
    throw InputError(fmt::format("{}: this holds links; the nodes must be a table or GraphML", name_));
  }
  const Piece head = rows_->head();
  // The option describes the edge file, and the node table only if it has that delimiter too.
  if (!edges && options.delimiter &&
      (options.delimiter == kBlanks || head.text.find(*options.delimiter) == std::string_view::npos)) {
    options.delimiter.reset();
  }
  if (format_ == Format::kCites && !options.header) options.header = false;
  Layout layout = find_layout(head, options, name_);
  return file_table(*rows_, std::move(layout), std::move(options));
}

}  // namespace amble
