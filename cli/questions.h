#pragma once

#include <string>
#include <vector>

#include "amble/open_model.h"
#include "context.h"

namespace amble::cli {

/// What `similar` and `predict` share: a model, the nodes that are asked about, and where the answers go.
struct Questions {
  std::string model;
  std::vector<std::string> ids;
  bool all = false;
  std::string output;

  Option nodes_argument();
  /// `options`, with --all and --output.
  OptionGroup group(std::vector<Option> options);

  /// Refuses what it can before the model is opened.
  void check() const;
  /// For `many` questions it is loaded whole.
  OpenModel open(const Context& context, Keep keep, bool many) const;
  std::vector<NodeIndex> nodes(const Graph& graph) const;

  /// Prints the neighbours or writes them.
  void answer(const Graph& graph, std::span<const NodeIndex> asked,
              const std::vector<std::vector<Neighbour>>& found, const Context& context) const;
};

/// What `question` found, under the column `column`.
Record answer_record(const Graph& graph, std::string_view question, const Neighbour& neighbour,
                     const char* column = "node");

}  // namespace amble::cli
