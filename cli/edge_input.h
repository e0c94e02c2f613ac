#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "amble/read.h"
#include "context.h"

namespace amble::cli {

/// The EDGES argument and the options that say how to read it.
struct EdgeInput {
  std::vector<std::string> edges;
  /// In place of options.nodes, which holds only one.
  std::vector<std::string> nodes;
  ReadOptions options;

  Option argument();
  OptionGroup group();

  /// The files that no output may replace.
  std::vector<std::filesystem::path> paths() const;
  Network read(const Context& context) const;
  /// Reads, and tells the user what was read.
  Network read_and_tell(const Context& context) const;
};

/// The files or folders that a user named, in any format that the context reads.
Inputs inputs_of(const std::vector<std::string>& paths, const Context& context);

/// The reading options that bear on read_labels(), without the node table's name.
std::vector<Option> label_options_of(ReadOptions& options);
/// The reading options that bear on read_edge_rows().
std::vector<Option> row_options_of(ReadOptions& options);

}  // namespace amble::cli
