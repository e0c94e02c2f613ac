#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/read.h"

namespace amble {

struct UpdateOptions {
  bool refine = false;
};

std::vector<Option> options_of(UpdateOptions& options);

/// Reads what is to be added to `known`: links, nodes (`nodes`, or else options.nodes) or both. Unless the
/// options say otherwise, links are directed and ends have their own ids if they do in `known`. The
/// header of each edge table then names its two types, one of which may be new.
Network read_change(const Graph& known, const Inputs& edges, const Inputs& nodes,
                    const ReadOptions& options = {}, const Control& control = {});

struct UpdateCounts {
  std::uint64_t new_nodes = 0;
  std::uint64_t new_links = 0;
  /// Links and texts that the model had, and that the change replaced with others.
  std::uint64_t reweighted_links = 0;
  std::uint64_t changed_texts = 0;
  /// New nodes that no links, words or features tie to the old ones. Their vectors are zero.
  std::uint64_t unplaced_nodes = 0;
  /// Old nodes that refining moved.
  std::uint64_t moved_nodes = 0;
  /// Old nodes whose features are new or different.
  std::uint64_t changed_features = 0;
  bool operator==(const UpdateCounts&) const = default;
};

/// A sentence for the user.
std::string to_text(const UpdateCounts& counts);

struct Updated {
  Model model;
  UpdateCounts counts;
};

/// A new model with the nodes, links, texts and features of `change` added, matched by id. Old nodes keep
/// their indices and, without options.refine, the bytes of their vectors; new ones follow in the order of
/// `change`. Of the Parameters only the relation matrices and their table remain, so Keep::kRelations loads
/// enough. The result is the same on any number of threads. Throws InputError if the change does not fit the
/// model.
Updated update(const Model& model, const Graph& change, const UpdateOptions& options = {},
               const Control& control = {});

}  // namespace amble
