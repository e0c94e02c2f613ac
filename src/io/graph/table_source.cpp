#include "io/graph/table_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/compose.h"
#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kBatchRows = 4096;
constexpr std::size_t kBatchCells = std::size_t{1} << 18U;
/// One thread reads the text of a round, which is quick while that stays in the cache.
constexpr std::size_t kMostRoundBytes = std::size_t{6} << 20U;

/// Enough work to keep every thread busy between two commits.
std::size_t round_scale() {
  return std::clamp<std::size_t>(worker_count(), 2, 32);
}

class FileTable : public TextTable {
 public:
  FileTable(TextParts text, Layout layout, TableOptions options)
      : TextTable(std::move(text), std::move(layout), std::move(options)) {}

 private:
  void fill(std::size_t index, std::span<const std::size_t> columns, Batch& batch) const override {
    const Layout& shape = layout();
    const std::size_t fewest = fewest_cells(columns);
    RowSplitter& splitter = start_batch(index, batch);
    std::vector<std::string_view> plain_cells;
    for (Row row;;) {
      add_plain_rows(splitter, columns, plain_cells, batch);
      if (!splitter.next(row)) return;
      const bool marked = is_marked(row.text);
      if (marked && shape.has_comments != false) {
        if (!shape.has_comments) refuse_if_like_data(row, shape, file_name());
        continue;
      }
      if (row.cells.size() > shape.width && shape.dialect.delimiter == '\t' &&
          row.text.find('"') != std::string_view::npos) {
        batch.splitters
            .emplace_back(Piece{row.text, row.line}, Dialect{.delimiter = '\t', .quoted_tabs = true},
                          file_name())
            .next(row);
      }
      if (row.cells.size() != shape.width) check_width(row, marked ? shape.width : fewest);
      if (std::ranges::equal(row.cells, shape.names)) continue;
      batch.places.push_back(row.line);
      for (std::size_t wanted = 0; wanted < columns.size(); ++wanted) {
        batch.columns[wanted].emplace_back(row.cells[columns[wanted]]);
      }
    }
  }

  /// The rows that need none of fill()'s checks, which are most.
  void add_plain_rows(RowSplitter& splitter, std::span<const std::size_t> columns,
                      std::vector<std::string_view>& cells, Batch& batch) const {
    constexpr std::size_t kCellsAtOnce = 512;
    const std::size_t width = layout().width;
    const std::size_t most = kCellsAtOnce / (width + 1) + 1;
    const std::string_view header = layout().names.empty() ? std::string_view() : layout().names[0];
    for (std::size_t rows = most; rows == most;) {
      const std::uint64_t line = splitter.line();
      rows = splitter.next_plain(width, most, header, cells);
      const std::size_t before = batch.size();
      batch.places.resize(before + rows);
      std::iota(batch.places.begin() + static_cast<std::ptrdiff_t>(before), batch.places.end(), line);
      for (std::size_t wanted = 0; wanted < columns.size(); ++wanted) {
        std::vector<Cell>& column = batch.columns[wanted];
        for (std::size_t row = 0; row < rows; ++row)
          column.emplace_back(cells[row * width + columns[wanted]]);
      }
    }
  }

  /// People and editors leave out a row's empty last cells.
  std::size_t fewest_cells(std::span<const std::size_t> columns) const {
    const char delimiter = layout().dialect.delimiter;
    if (options().kind == TableKind::kEdges) {
      // Between blanks, any cell may be the missing one.
      return delimiter == kBlanks ? layout().width : std::ranges::max(columns) + 1;
    }
    // A line without any comma is likelier a footer than a node.
    return std::max<std::size_t>(columns[0] + 1, delimiter == '\t' || delimiter == kBlanks ? 1 : 2);
  }

  /// Gives the row the table's width, if it differs only by empty cells.
  void check_width(Row& row, std::size_t fewest) const {
    const std::size_t width = layout().width;
    while (row.cells.size() > width && row.cells.back().empty()) row.cells.pop_back();
    const std::size_t size = row.cells.size();
    row.cells.resize(width);
    if (size >= fewest && size <= width) return;
    const Message remedy =
        is_marked(row.text) ? compose("if it is a comment, give {}", mention("comments", true))
        : size < width      ? Message("complete the row or remove it")
                       : compose("put quotes around a cell that holds the delimiter, or name that with {}",
                                 mention("delimiter"));
    throw error_at(row.line, compose("{} has {} {} where the table has {}; {}", shown(row.text), size,
                                     size == 1 ? "cell" : "cells", width, remedy));
  }
};

Layout layout_of(const Table& table) {
  Layout layout{.width = table.columns.size()};
  layout.sample.resize(std::min<std::uint64_t>(table.rows, kSampleRows));
  std::vector<Cell> cells(layout.sample.size());
  NumberText buffer;
  for (const Column& column : table.columns) {
    layout.names.push_back(column.name);
    if (!cells.empty()) column.fill(0, cells);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      layout.sample[row].cells.emplace_back(text_of(cells[row], buffer));
    }
  }
  if (std::ranges::all_of(layout.names, &std::string::empty)) layout.names.clear();
  return layout;
}

class MemoryTable : public TableSource {
 public:
  MemoryTable(Table table, TableOptions options, std::function<std::uint64_t(std::uint64_t)> line_of)
      : TableSource(table.name, layout_of(table), std::move(options)),
        table_(std::move(table)),
        line_of_(std::move(line_of)) {}

  InputError error_at(std::uint64_t place, const Message& problem) const override {
    if (line_of_) return amble::error_at(name(), line_of_(place), problem);
    return InputError{compose("{}, row {}: {}", name(), place, problem)};
  }

 private:
  std::size_t next_round() override {
    const std::uint64_t rows = std::clamp(end_row_, batch_rows_, 16 * round_scale() * batch_rows_);
    first_row_ = end_row_;
    end_row_ = std::min(table_.rows, first_row_ + rows);
    return (end_row_ - first_row_ + batch_rows_ - 1) / batch_rows_;
  }

  void fill(std::size_t index, std::span<const std::size_t> columns, Batch& batch) const override {
    const std::uint64_t first = first_row_ + index * batch_rows_;
    const std::size_t rows = std::min(batch_rows_, end_row_ - first);
    for (std::size_t wanted = 0; wanted < columns.size(); ++wanted) {
      batch.columns[wanted].resize(rows);
      table_.columns[columns[wanted]].fill(first, batch.columns[wanted]);
    }
    batch.places.resize(rows);
    std::iota(batch.places.begin(), batch.places.end(), first);
  }

  Table table_;
  std::function<std::uint64_t(std::uint64_t)> line_of_;
  std::uint64_t batch_rows_ = std::min(kBatchRows, 1 + kBatchCells / (layout().width + 1));
  std::uint64_t first_row_ = 0;
  std::uint64_t end_row_ = 0;
};

/// Runs `work`, and returns what it threw.
template <class Work>
std::exception_ptr caught(Work work) {
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

}  // namespace

TableSource::TableSource(std::string name, Layout layout, TableOptions options)
    : name_(std::move(name)), layout_(std::move(layout)), options_(std::move(options)) {}

InputError TableSource::error(const Message& problem) const {
  return InputError{compose("{}: {}", name_, problem)};
}

void TableSource::read_rounds(std::span<const std::size_t> columns, const Control& control,
                              absl::FunctionRef<void(std::size_t)> start,
                              absl::FunctionRef<void(const Batch&, std::size_t)> parse,
                              absl::FunctionRef<void(std::size_t)> commit) {
  std::vector<Batch> batches(worker_count());
  while (const std::size_t count = next_round()) {
    control.throw_if_cancelled();
    start(count);
    std::vector<std::exception_ptr> errors(count + 1);
    const auto run = [&](std::size_t task) {
      if (task == 0) {
        errors[count] = caught([&] { read_ahead(); });
        return;
      }
      Batch& batch = batches[worker_index()];
      batch.columns.resize(columns.size());
      batch.places.clear();
      // A row that cannot be split is reported only if the rows before it are sound.
      const std::exception_ptr unsplit = caught([&] { fill(task - 1, columns, batch); });
      const std::exception_ptr unsound = caught([&] { parse(batch, task - 1); });
      errors[task - 1] = unsound ? unsound : unsplit;
    };
    // One batch is done before a second thread has started.
    parallel_blocks(count + 1, count == 1 ? 2 : 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t task = begin; task < end; ++task) run(task);
    });
    for (std::size_t index = 0; index <= count; ++index) {
      if (errors[index]) std::rethrow_exception(errors[index]);
      if (index < count) commit(index);
    }
  }
}

TextTable::TextTable(TextParts text, Layout layout, TableOptions options)
    : TableSource(text.rows.name(), std::move(layout), std::move(options)), text_(std::move(text)) {
  text_.rows.set_dialect(this->layout().dialect);
  text_.rows.skip_to(this->layout().first_line);
}

InputError TextTable::error_at(std::uint64_t place, const Message& problem) const {
  return amble::error_at(file_name(), place, problem);
}

RowSplitter& TextTable::start_batch(std::size_t index, Batch& batch) const {
  for (std::vector<Cell>& cells : batch.columns) cells.clear();
  batch.splitters.clear();
  return batch.splitters.emplace_back(pieces_[index], layout().dialect, file_name());
}

std::size_t TextTable::next_round() {
  if (!ahead_) read_ahead();
  while (ahead_->empty() && text_.open_next && text_.open_next(layout())) {
    text_.rows.set_dialect(layout().dialect);
    read_ahead();
  }
  pieces_ = std::move(*ahead_);
  ahead_.reset();
  return pieces_.size();
}

void TextTable::read_ahead() {
  ahead_ = text_.rows.next_pieces(round_bytes_);
  // The first rounds are small, as most of their ids are new and must be added one by one.
  round_bytes_ = std::min({2 * round_bytes_, round_scale() << 20U, kMostRoundBytes});
}

std::unique_ptr<TableSource> file_table(TextParts text, Layout layout, TableOptions options) {
  return std::make_unique<FileTable>(std::move(text), std::move(layout), std::move(options));
}

InputError header_in_doubt(const TableSource& table) {
  const SampleRow& first = table.layout().sample.front();
  return error_at(table.name(), first.line,
                  compose("{} may be a header or data; say which with {} or {}", shown(first.text),
                          table.options().mention("header", true), table.options().mention("header", false)));
}

std::unique_ptr<TableSource> memory_table(Table table, TableOptions options,
                                          std::function<std::uint64_t(std::uint64_t)> line_of) {
  table.name = name_of(table, options.kind);
  return std::make_unique<MemoryTable>(std::move(table), std::move(options), std::move(line_of));
}

std::string name_of(const Table& table, TableKind kind) {
  if (!table.name.empty()) return table.name;
  return kind == TableKind::kEdges ? "the edge table" : "the node table";
}

std::string_view text_of_number(const Cell& cell, NumberText& buffer) {
  const auto written = [&](auto number) {
    return std::string_view(buffer.data(),
                            std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr);
  };
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return written(*whole);
  const auto* number = std::get_if<double>(&cell);
  if (number == nullptr || std::isnan(*number)) return {};
  const bool whole = std::abs(*number) < 1e18 && std::trunc(*number) == *number;
  return whole ? written(static_cast<std::int64_t>(*number)) : written(*number);
}

}  // namespace amble
