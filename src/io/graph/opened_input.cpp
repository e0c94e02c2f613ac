#include "io/graph/opened_input.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/compose.h"
#include "io/graph/column_profile.h"
#include "io/graph/dialect.h"
#include "io/graph/line_formats.h"

namespace amble {

namespace fs = std::filesystem;

std::vector<fs::path> files_of(const fs::path& path) {
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error)) return {path};
  std::vector<fs::path> parts;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    // Spark and Hadoop leave _SUCCESS and .crc files beside the parts.
    const char first = entry.path().filename().string().front();
    if (first != '_' && first != '.') parts.push_back(entry.path());
  }
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: cannot read it: {}", path.string(), cause));
  };
  if (error) refuse(error.message() + "; check the path");
  if (parts.empty()) refuse("the folder is empty; check the path");
  // Shorter names first, so that part-10 follows part-9.
  std::ranges::sort(parts, {},
                    [](const fs::path& part) { return std::pair(part.string().size(), part.string()); });
  const auto pattern = [](const fs::path& part) {
    const std::string name = part.filename().string();
    return name.starts_with("part") ? "part" : shape_of(name);
  };
  // A folder of edges and nodes, or of training and test links, is not one table.
  for (const fs::path& part : parts) {
    if (pattern(part) == pattern(parts[0]) && !fs::is_directory(part, error)) continue;
    refuse(fmt::format(
        "the folder holds {}, and not only the numbered parts of one table; name the files to read",
        shown(part.filename().string())));
  }
  return parts;
}

OpenedInput::OpenedInput(const Input& input, const ReadOptions& options, TableKind kind,
                         const Control& control, std::optional<ByteSource> opened)
    : input_(input), options_(options), control_(control), opened_(std::move(opened)) {
  const auto* path = std::get_if<fs::path>(&input);
  if (path == nullptr) {
    name_ = name_of(std::get<Table>(input), kind);
    return;
  }
  std::ranges::move(files_of(*path), std::back_inserter(parts_));
  open_first_part();
  name_ = rows_->name();
  format_ = format_of(parts_.front(), name_, rows_->start(),
                      kind == TableKind::kEdges ? options.format : std::nullopt);
  if (parts_.size() > 1 && (format_ == Format::kGraphml || format_ == Format::kMatrixMarket)) {
    throw InputError(fmt::format("{}: only tables come in parts; name the files to read", path->string()));
  }
  // Hetionet's .sif has a header, and is a table like any other.
  if (format_ == Format::kSif && !options.format) {
    const Piece head = rows_->head();
    const std::vector<SampleRow> sample = take_sample(head, guess_dialect(head.text));
    const bool header = options.header.value_or(!sample.empty() && !named_ends(sample[0].cells).empty());
    if (header || kind == TableKind::kNodes) format_ = Format::kTable;
  }
}

void OpenedInput::open(const fs::path& path) {
  constexpr std::size_t kDeclarationBytes = 256;
  ByteSource bytes = opened_ ? std::move(*opened_) : ByteSource(path, control_.cancelled);
  opened_.reset();
  const std::optional<std::string> declared = declared_encoding(bytes.peek(kDeclarationBytes));
  rows_.emplace(TextSource(std::move(bytes), options_.encoding ? options_.encoding : declared));
}

/// The first part decides how all are read, so one that is empty, or only a header, waits until the end.
void OpenedInput::open_first_part() {
  for (std::size_t tried = 0; tried < parts_.size() && parts_.size() > 1; ++tried) {
    open(parts_.front());
    if (count_lines(rows_->start()) >= 2) return;
    std::rotate(parts_.begin(), parts_.begin() + 1, parts_.end());
  }
  if (parts_.size() > 1) {
    std::error_code ignored;
    std::stable_partition(parts_.begin(), parts_.end(),
                          [&](const fs::path& part) { return fs::file_size(part, ignored) > 0; });
  }
  open(parts_.front());
}

void OpenedInput::keep_only(ByteStretch stretch) {
  const std::uint64_t size = fs::file_size(parts_.front());
  rows_->keep_only(stretch, size);
  stretch_ = stretch.after(size);
}

bool OpenedInput::open_next_part(const Layout& first, const TableOptions& options) {
  while (stretch_ && parts_.size() > 1 && !stretch_->reaches_into(fs::file_size(parts_[1]))) {
    parts_.pop_front();
    stretch_ = stretch_->after(fs::file_size(parts_.front()));
  }
  if (parts_.size() < 2) return false;
  parts_.pop_front();
  open(parts_.front());
  if (!is_line_format() && options.header != false) skip_header(first, options);
  if (stretch_) keep_only(*stretch_);
  return true;
}

/// Parts have the first one's header, which is skipped wherever it comes, or none.
void OpenedInput::skip_header(const Layout& first, TableOptions options) {
  options.delimiter = first.dialect.delimiter;
  options.header.reset();
  const Layout own = find_layout(rows_->head(), options, rows_->name());
  if (own.names.empty()) return;
  if (own.names != first.names) {
    throw InputError(
        fmt::format("{}: its columns are not those of {}; name the files in place of their folder",
                    rows_->name(), name_));
  }
  rows_->skip_to(own.first_line);
}

bool OpenedInput::is_line_format() const {
  return format_ == Format::kAdjacencyList || format_ == Format::kSif || format_ == Format::kNTriples;
}

std::optional<char> OpenedInput::delimiter() const {
  constexpr std::array<std::pair<std::string_view, char>, 8> kSpelt = {{{"tab", '\t'},
                                                                        {"\\t", '\t'},
                                                                        {"comma", ','},
                                                                        {"semicolon", ';'},
                                                                        {"::", kDoubleColon},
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
  throw InputError(compose("{} takes one ASCII character, ::, tab, comma, semicolon or space, not {}",
                           mention("delimiter"), shown(given)));
}

Graphml& OpenedInput::graphml() {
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
  if (!edges && (format_ == Format::kMatrixMarket || is_line_format())) {
    throw InputError(fmt::format("{}: this holds links; the nodes must be a table or GraphML", name_));
  }
  const Piece head = rows_->head();
  // The option describes the edge file, and the node table only if it has that delimiter too.
  if (!edges && options.delimiter &&
      (options.delimiter == kBlanks || head.text.find(*options.delimiter) == std::string_view::npos)) {
    options.delimiter.reset();
  }
  if (format_ == Format::kCites && !options.header) options.header = false;
  TextParts text{*rows_, [this, options](const Layout& first) { return open_next_part(first, options); }};
  if (is_line_format()) return line_table(format_, std::move(text), std::move(options));
  Layout layout = find_layout(head, options, name_);
  return file_table(std::move(text), std::move(layout), std::move(options));
}

}  // namespace amble
