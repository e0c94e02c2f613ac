#include "io/graph/line_formats.h"
#include "io/graph/dialect.h"

#include <algorithm>
#include <array>

namespace amble {
namespace {

/// The delimiter of rows that are too uneven for guess_dialect().
char delimiter_in(Piece head, Format format) {
  const std::string_view text = head.text;
  std::string rows;
  while (!head.text.empty()) {
    if (const std::string_view line = take_line(head); !is_marked(line)) rows += line;
  }
  // In a SIF file with tabs, names may hold spaces.
  if (format == Format::kSif) return rows.find('\t') == std::string_view::npos ? kBlanks : '\t';
  constexpr std::array kDelimiters = {'\t', ',', ';', kBlanks};
  const char commonest = *std::ranges::max_element(
      kDelimiters, {}, [&](char delimiter) { return std::ranges::count(rows, delimiter); });
  return commonest == '\t' && guess_dialect(text).delimiter != '\t' ? kBlanks : commonest;
}

Layout layout_of_lines(Format format, Piece head, const TableOptions& options) {
  Layout layout{.dialect = {kNoDelimiter, false}, .names = {"source", "target", "relation"}, .width = 3};
  if (format != Format::kNTriples)
    layout.dialect = {options.delimiter ? *options.delimiter : delimiter_in(head, format)};
  for (Piece rest = head; !rest.text.empty() && options.comments != false; head = rest) {
    if (const std::string_view line = take_line(rest); !line.empty() && !is_marked(line)) break;
  }
  layout.first_line = head.line;
  layout.sample = take_sample(head, layout.dialect);
  return layout;
}

/// Removes an IRI or a blank node from the start of `text`, and returns it as typed; empty if there is none.
std::string_view take_resource(std::string_view& text) {
  std::size_t end = text.starts_with('<') ? text.find('>') + 1 : 0;
  if (text.starts_with("_:")) {
    end = std::min(text.find_first_of(" \t<"), text.size());
    if (text[end - 1] == '.') --end;
  }
  const std::string_view resource = text.substr(0, end);
  text.remove_prefix(std::min(text.find_first_not_of(" \t", end), text.size()));
  return resource;
}

class LineTable : public TextTable {
 public:
  LineTable(Format format, TextParts text, Layout layout, TableOptions options)
      : TextTable(std::move(text), std::move(layout), std::move(options)), format_(format) {}

 private:
  using Link = std::array<std::string_view, 3>;

  void fill(std::size_t index, std::span<const std::size_t> columns, Batch& batch) const override {
    RowSplitter& splitter = start_batch(index, batch);
    for (Row row; splitter.next(row);) {
      const auto add = [&](const Link& link) {
        batch.places.push_back(row.line);
        for (std::size_t wanted = 0; wanted < columns.size(); ++wanted)
          batch.columns[wanted].emplace_back(link.at(columns[wanted]));
      };
      std::erase(row.cells, "");
      if (is_comment(row)) continue;
      if (format_ == Format::kNTriples) {
        add(triple_in(row));
        continue;
      }
      if (row.cells.size() == 1) add({row.cells[0]});
      const bool sif = format_ == Format::kSif;
      if (sif && row.cells.size() == 2) {
        throw error_at(row.line,
                       shown(row.text) + " is not a node, a relation and its targets; complete the row");
      }
      for (std::size_t cell = sif ? 2 : 1; cell < row.cells.size(); ++cell)
        add({row.cells[0], row.cells[cell], sif ? row.cells[1] : ""});
    }
  }

  bool is_comment(const Row& row) const {
    if (!is_marked(row.text) || options().comments == false) return false;
    if (options().comments || format_ == Format::kNTriples || row.cells[0].size() == 1) return true;
    throw comment_in_doubt(file_name(), row);
  }

  /// A literal is a value and no node, so its triple only lists the subject.
  Link triple_in(const Row& row) const {
    std::string_view rest = row.cells[0];
    const std::string_view subject = take_resource(rest);
    const std::string_view predicate = take_resource(rest);
    const bool literal = rest.starts_with('"');
    const std::string_view object = literal ? "" : take_resource(rest);
    // N-Quads name a graph too.
    if (!literal) take_resource(rest);
    const bool complete =
        literal ? rest.find('.', rest.rfind('"')) != std::string_view::npos && rest.rfind('"') > 0
                : !object.empty() && rest.starts_with('.');
    if (!subject.empty() && predicate.starts_with('<') && complete)
      return {subject, object, literal ? "" : predicate};
    throw error_at(row.line, shown(row.text) +
                                 " is not a subject, a predicate, an object and a full stop; mend the line");
  }

  Format format_;
};

}  // namespace

std::unique_ptr<TableSource> line_table(Format format, TextParts text, TableOptions options) {
  Layout layout = layout_of_lines(format, text.rows.head(), options);
  return std::make_unique<LineTable>(format, std::move(text), std::move(layout), std::move(options));
}

}  // namespace amble
