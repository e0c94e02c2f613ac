#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/option.h"

namespace amble {

/// What to write of a model. options_of() says what each one means.
struct ExportOptions {
  std::string side = "target";
  std::optional<std::string> relation;
  bool types = false;
};

std::vector<Option> options_of(ExportOptions& options);

/// For a model that was trained for links, the same nodes with the vectors that ask for their links: a link
/// from u to v ranks by the dot product of u's row here with v's in the model. The relation is named as for
/// query_of(). Throws InputError for any other model, and if it needs a relation and has none.
Model query_vectors(const Model& model, std::string_view relation = {});

/// What the options put in the place of the model and beside it.
struct Exported {
  /// Empty where the model's own vectors are wanted.
  std::optional<Model> queries;
  /// Each node's type or, for two columns that share no id, "source" or "target". Empty unless asked for.
  StringList types;
};

/// Throws InputError if the model lacks what the options ask for.
Exported exported(const Model& model, const ExportOptions& options);

/// As save(). Only .csv and .tsv have a column for the types.
void export_vectors(const Model& model, const std::filesystem::path& path, const ExportOptions& options,
                    const Control& control = {});

}  // namespace amble
