#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/table.h"
#include "io/graph/layout.h"

namespace amble {

/// The wanted columns of a few thousand rows.
struct Batch {
  std::vector<std::vector<Cell>> columns;
  /// Each row's line or number, for TableSource::error_at().
  std::vector<std::uint64_t> places;
  /// They own the text of cells that is not the file's own.
  std::deque<RowSplitter> splitters;

  std::size_t size() const { return places.size(); }
};

/// A table in a file or in memory. All that interprets tables works through this, so each rule exists once.
class TableSource {
 public:
  TableSource(const TableSource&) = delete;
  TableSource& operator=(const TableSource&) = delete;
  virtual ~TableSource() = default;

  const std::string& name() const { return name_; }
  const Layout& layout() const { return layout_; }
  const TableOptions& options() const { return options_; }
  /// "NAME: PROBLEM"
  InputError error(const Message& problem) const;
  virtual InputError error_at(std::uint64_t place, const Message& problem) const = 0;

  /// Reads the table once. `parse` turns each batch into a Parsed, on any thread; `commit` takes these in
  /// order on the calling thread, while no `parse` runs. The first error in the table's order is thrown.
  template <class Parsed, class Parse, class Commit>
  void read(std::span<const std::size_t> columns, const Control& control, Parse parse, Commit commit) {
    std::vector<Parsed> round;
    read_rounds(
        columns, control, [&](std::size_t batches) { round.resize(batches); },
        [&](const Batch& batch, std::size_t index) { round[index] = parse(batch); },
        [&](std::size_t index) { commit(round[index]); });
  }

  /// Calls `body` for each row of the batch, and adds the row's place to any InputError that it throws.
  template <class Body>
  void for_each_row(std::span<const std::uint64_t> places, Body body) const {
    std::size_t row = 0;
    try {
      for (; row < places.size(); ++row) body(row);
    } catch (const InputError& error) {
      throw error_at(places[row], error.message());
    }
  }

 protected:
  TableSource(std::string name, Layout layout, TableOptions options);

 private:
  /// Starts the next round of batches, and returns how many it has: 0 at the end.
  virtual std::size_t next_round() = 0;
  /// Prepares the round after this one, while fill() runs on other threads.
  virtual void read_ahead() {}
  virtual void fill(std::size_t index, std::span<const std::size_t> columns, Batch& batch) const = 0;

  void read_rounds(std::span<const std::size_t> columns, const Control& control,
                   absl::FunctionRef<void(std::size_t)> start,
                   absl::FunctionRef<void(const Batch&, std::size_t)> parse,
                   absl::FunctionRef<void(std::size_t)> commit);

  std::string name_;
  Layout layout_;
  TableOptions options_;
};

/// Text, or the parts of a folder one after another.
struct TextParts {
  /// It must outlive the table.
  RowReader& rows;
  /// Makes `rows` the next part, less its header; false if there is none. May be empty.
  std::function<bool(const Layout&)> open_next;
};

/// Streams the text from layout.first_line on, in pieces that a subclass splits into rows.
class TextTable : public TableSource {
 public:
  InputError error_at(std::uint64_t place, const Message& problem) const override;

 protected:
  TextTable(TextParts text, Layout layout, TableOptions options);
  /// A splitter of one of the round's pieces, which the batch owns. Empties the batch.
  RowSplitter& start_batch(std::size_t index, Batch& batch) const;
  /// Of the part that is being read.
  const std::string& file_name() const { return text_.rows.name(); }

 private:
  std::size_t next_round() override;
  void read_ahead() override;

  TextParts text_;
  std::vector<Piece> pieces_;
  std::optional<std::vector<Piece>> ahead_;
  std::size_t round_bytes_ = std::size_t{128} << 10U;
};

/// A table with one row of cells on each line.
std::unique_ptr<TableSource> file_table(TextParts text, Layout layout, TableOptions options);
/// The error for a first row that nothing shows to be data.
InputError header_in_doubt(const TableSource& table);
/// `line_of` gives the line in a file that a row came from, if any.
std::unique_ptr<TableSource> memory_table(Table table, TableOptions options,
                                          std::function<std::uint64_t(std::uint64_t row)> line_of = {});

/// What messages call the table.
std::string name_of(const Table& table, TableKind kind);

/// Room for any number as text.
using NumberText = std::array<char, 32>;
std::string_view text_of_number(const Cell& cell, NumberText& buffer);
/// The cell as text, empty if it is missing. A number is written into `buffer`.
inline std::string_view text_of(const Cell& cell, NumberText& buffer) {
  const auto* text = std::get_if<std::string_view>(&cell);
  return text != nullptr ? *text : text_of_number(cell, buffer);
}

}  // namespace amble
