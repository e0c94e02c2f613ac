#pragma once

#include <filesystem>

#include "amble/control.h"
#include "io/model/model_file.h"

namespace amble {

/// As save(), with `rows` in the place of the model's own vectors and tables. Its vectors must be finite.
/// Uses the threads of the caller's with_threads().
void save_rows(const Model& model, const ModelRows& rows, const std::filesystem::path& path,
               const Control& control, const StringList& types = {});

/// Throws where save() would for the model itself.
void check_model(const Model& model, const Control& control);

/// Roughly how long that takes for so many numbers.
double seconds_to_save(const std::filesystem::path& path, std::uint64_t numbers);

}  // namespace amble
