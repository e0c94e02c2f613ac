#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "amble/features.h"
#include "amble/model_labels.h"
#include "amble/text_model.h"
#include "context.h"
#include "option_sets.h"

namespace amble::cli {

/// The EDGES argument and the options that say how to read it.
struct EdgeInput {
  std::vector<std::string> edges;
  /// In place of options.nodes, which holds only one.
  std::vector<std::string> nodes;
  ReadOptions options;
  std::vector<std::string> features;
  std::vector<std::string> feature_columns;
  TextOptions text_options;
  /// Whether the command offers feature_group().
  bool takes_features = false;

  Option argument();
  OptionGroup group();
  OptionGroup feature_group();

  /// The files that no output may replace.
  std::vector<std::filesystem::path> paths() const;
  FeatureInputs feature_inputs(const Context& context) const;
  Network read(const Context& context) const;
  /// Reads, and tells the user what was read.
  Network read_and_tell(const Context& context) const;
};

/// The files or folders that a user named, in any format that the context reads.
Inputs inputs_of(const std::vector<std::string>& paths, const Context& context);

/// Reads these files as pairs of the graph's nodes, and notes what it guessed.
EdgeRows pairs_of(const Graph& graph, const std::vector<std::string>& paths, const ReadOptions& options,
                  const Context& context);

/// Reads the labels in these files, and notes what it guessed.
Labels labels_of(const Graph& graph, LabelUse use, const std::vector<std::string>& paths,
                 const ReadOptions& options, const Context& context);

}  // namespace amble::cli
