#pragma once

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
  /// `input` and `options` must outlive this.
  OpenedInput(const Input& input, const ReadOptions& options, TableKind kind, const Control& control);

  const std::string& name() const { return name_; }
  Format format() const { return format_; }
  std::optional<char> delimiter() const;
  bool is_text_table() const { return rows_ && format_ != Format::kGraphml; }
  /// Only for a file.
  RowReader& rows() { return *rows_; }
  const Graphml& graphml();
  /// Once for each kind, and only GraphML has both. The options for columns may be meant for another input.
  std::unique_ptr<TableSource> table(TableKind kind, bool use_columns_option = true);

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
  const Input& input_;
  const ReadOptions& options_;
  std::string name_;
  Format format_ = Format::kTable;
  std::optional<RowReader> rows_;
  std::optional<Graphml> graphml_;
};

}  // namespace amble
