#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/read.h"

namespace amble {

/// A link by its ids. Without a relation, it stands for every link from the source to the target.
struct NamedLink {
  std::string source;
  std::string target;
  std::string relation;
  bool operator==(const NamedLink&) const = default;
};

/// What to take out of a model: nodes with all that they have, and single links.
struct Removal {
  std::vector<std::string> nodes;
  std::vector<NamedLink> links;
  bool operator==(const Removal&) const = default;
};

struct UpdateOptions {
  bool refine = false;
  /// Taken out after the change has been added, so that the change cannot bring a removed node back.
  Removal remove;
};

std::vector<Option> options_of(UpdateOptions& options);

/// Reads what is to be added to `known`: links, nodes (`nodes`, or else options.nodes) or both. Unless the
/// options say otherwise, links are directed and ends have their own ids if they do in `known`. The
/// header of each edge table then names its two types, one of which may be new.
Network read_change(const Graph& known, const Inputs& edges, const Inputs& nodes,
                    const ReadOptions& options = {}, const Control& control = {});

/// Reads lists of nodes and tables of links, in the terms of `known`. Throws InputError for a table that may
/// be either. Of the options it uses only the encoding and the columns.
Removal read_removal(const Graph& known, const Inputs& tables, const ReadOptions& options = {},
                     const Control& control = {});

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
  /// The links include those of the removed nodes.
  std::uint64_t removed_nodes = 0;
  std::uint64_t removed_links = 0;
  /// Nodes and links of the removal that the model does not have.
  std::uint64_t not_found = 0;
  /// Old nodes whose vectors were zero, and which now have a place.
  std::uint64_t placed_old_nodes = 0;
  bool operator==(const UpdateCounts&) const = default;
};

/// A sentence for the user.
std::string to_text(const UpdateCounts& counts);

struct Updated {
  Model model;
  UpdateCounts counts;
  /// The old model's nodes that are gone, and the change's that were added, each in order.
  std::vector<NodeIndex> removed;
  std::vector<NodeIndex> added;
};

/// A value of Model::metadata whose key ends in this has a byte for each of the first nodes, or one for all.
/// update() takes out the bytes of removed nodes, and copies other values as they are.
inline constexpr std::string_view kIdKindsSuffix = ".id_kinds";

/// A new model with the nodes, links, texts and features of `change` added, matched by id, and then
/// options.remove taken out. Old nodes keep their order and, without options.refine, the bytes of any vector
/// that is not zero; new ones follow in the order of `change`. Of the Parameters only those that rank links
/// remain, so Keep::kRelations loads enough. The result is the same on any number of threads. Throws
/// InputError if the change does not fit the model.
Updated update(const Model& model, const Graph& change, const UpdateOptions& options = {},
               const Control& control = {});
/// The same without a copy of the vectors, unless nodes are removed. It uses `model` up, even if it throws.
Updated update(Model&& model, const Graph& change, const UpdateOptions& options = {},
               const Control& control = {});

}  // namespace amble
