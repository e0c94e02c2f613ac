#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "amble/read.h"
#include "io/graph/formats.h"
#include "io/graph/graphml.h"
#include "io/graph/table_source.h"

namespace amble {

/// An input whose format is known, and whose rows are still unread.
class OpenedInput {
 public:
  /// The arguments must outlive this. `opened` is the file, if the caller has peeked at it.
  OpenedInput(const Input& input, const ReadOptions& options, TableKind kind, const Control& control,
              std::optional<ByteSource> opened = {});

  const std::string& name() const { return name_; }
  const Input& input() const { return input_; }
  Format format() const { return format_; }
  bool is_text_table() const { return rows_ && format_ != Format::kGraphml; }
  /// Only for a file.
  RowReader& rows() { return *rows_; }
  Graphml& graphml();
  /// Once for each kind, except for GraphML, which has both. The options for columns may be meant for another
  /// input.
  std::unique_ptr<TableSource> table(TableKind kind, bool use_columns_option = true);

  /// Leaves the table, which is made and still unread, only the rows in a stretch of its text files.
  void keep_only(ByteStretch stretch);

  /// Runs `read`. Damage to a compressed file makes bad rows, so it is reported in place of their error.
  template <class Read>
  auto blaming_damage(Read read) {
    try {
      return read();
    } catch (const InputError&) {
      if (rows_) rows_->verify();
      throw;
    }
  }

 private:
  void open(const std::filesystem::path& path);
  void open_first_part();
  bool open_next_part(const Layout& first, const TableOptions& options);
  void skip_header(const Layout& first, TableOptions options);
  std::optional<char> delimiter() const;
  bool is_line_format() const;

  const Input& input_;
  const ReadOptions& options_;
  const Control& control_;
  std::string name_;
  Format format_ = Format::kTable;
  /// The file that is open, and those of a folder that are still to come.
  std::deque<std::filesystem::path> parts_;
  /// What is to be read of the parts after the open one, if not all.
  std::optional<ByteStretch> stretch_;
  std::optional<ByteSource> opened_;
  std::optional<RowReader> rows_;
  std::optional<Graphml> graphml_;
};

}  // namespace amble
